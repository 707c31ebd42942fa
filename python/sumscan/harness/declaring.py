"""The decorator that declares a kernel."""

from collections.abc import Callable
from typing import Any, TypeVar

from .vocabulary import Case, Names, Setting

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(
    name: str,
    op: Names,
    types: Names | None = None,
    arrays: str = "torch",
    *,
    idea: str | None = None,
    layouts: Names = "flat",
    takes: Callable[[str, str, str], bool] | None = None,
    block: Setting | None = None,
    items: Setting | None = None,
    blocks_per_sm: Setting | None = None,
    depth: int | Callable[[Case], int] | None = None,
    workspace: int | Callable[[Case], int] = 0,
    determinism: str = "none",
    determinism_except: Names = (),
    determinism_except_in: Names = (),
    arithmetic: str = "ieee",
    batch_invariant: Names = (),
    monotonic: bool = False,
    ignores_nan: bool = False,
    destroys_input: bool = False,
    synchronises: bool = False,
    is_library: bool = False,
) -> Callable[[Function], Function]:
    """Declares a function of the inputs, and then the outputs to fill, as an implementation for `python -m sumscan`.

    The function is returned unchanged. docs/python.md explains the declarations.
    """
    # Only now, so that users of the arrays alone never load the harness.
    from . import kernels

    def declare(function: Function) -> Function:
        framework = kernels.framework_named(arrays)
        tasks = kernels.tasks_among(op, types, layouts, takes, framework)
        kernels.declared.append(
            kernels.Kernel(
                name=name,
                idea=(function.__doc__ or "").strip().partition("\n")[0] if idea is None else idea,
                function=function,
                framework=framework,
                tasks=tasks,
                block=block,
                items=items,
                blocks_per_sm=blocks_per_sm,
                depth=depth,
                workspace=workspace,
                determinism=kernels.determinism_named(determinism),
                determinism_except=[known.number for known in kernels.operations_named(determinism_except)],
                determinism_except_in=kernels.layouts_named(determinism_except_in),
                arithmetic=kernels.arithmetic_named(arithmetic),
                batch_invariant=kernels.layouts_named(batch_invariant),
                monotonic=monotonic,
                ignores_nan=ignores_nan,
                destroys_input=destroys_input,
                synchronises=synchronises or framework.has_own_stream,
                is_library=is_library,
            )
        )
        return function

    return declare
