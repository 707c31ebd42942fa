"""The ways in which people write a kernel in Python, each as a function of the harness's arrays."""

import ast
import inspect
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from .._harness import Operation
from .operands import OPERATIONS
from .vocabulary import Case, Refusal


@dataclass
class Form:
    function: Callable[..., Any]  # of the inputs and then the outputs
    fits: Callable[[int, int], bool]  # the numbers of an operation's inputs and outputs
    layouts: Callable[[Operation], list[str]] = lambda _operation: ["flat"]
    returns: bool = True


def _needed_by(callee: Callable[..., Any]) -> int:
    """How many arguments it needs. Wrapped kernels often take *args, which counts as one."""
    parameters = inspect.signature(callee).parameters.values()
    return sum(part.default is part.empty and part.kind != part.VAR_KEYWORD for part in parameters)


def function(callee: Callable[..., Any]) -> Form:
    count = _needed_by(callee)
    return Form(lambda *arrays: callee(*arrays[:count]), lambda inputs, _outputs: inputs == count)


def expression(module: ModuleType, call: str) -> Form:
    """The text of --call, which sees the file, and a, b and n."""
    try:
        names = {node.id for node in ast.walk(ast.parse(call.strip(), mode="eval")) if isinstance(node, ast.Name)}
    except SyntaxError as error:
        raise Refusal(f"for a Python file, --call must be an expression such as 'my_sum(a)': {error.msg}") from None
    callee = eval(compile(f"lambda a, b, n: ({call}\n)", "--call", "eval"), module.__dict__)
    count = 2 if "b" in names else 1
    return Form(lambda a, b, *_rest: callee(a, b, len(a)), lambda inputs, _outputs: inputs == count)


def _solve(module: ModuleType) -> Form:
    """LeetGPU's takes the inputs, the output and n. Any other returns its result."""
    solve = module.solve
    count = _needed_by(solve)
    if count < 3:
        return function(solve)
    return Form(
        lambda *arrays: solve(*arrays, len(arrays[0])),
        lambda inputs, outputs: inputs + outputs + 1 == count,
        returns=False,
    )


def _custom_kernel(module: ModuleType) -> Form:
    """GPU MODE hands it the input, or in newer problems a pair of the input and an output."""
    kernel = module.custom_kernel
    takes_pair: bool | None = None

    def call(x: Any, out: Any) -> Any:
        nonlocal takes_pair
        if takes_pair is None:
            try:
                result, takes_pair = kernel((x, out)), True
            except (AttributeError, TypeError):  # which is how a tuple fails where a tensor is expected
                result, takes_pair = kernel(x), False
            return result
        return kernel((x, out) if takes_pair else x)

    return Form(call, lambda inputs, outputs: (inputs, outputs) == (1, 1))


def _in_torch(make: Callable[[Any], AbstractContextManager[Any]]) -> AbstractContextManager[Any]:
    return make(sys.modules["torch"]) if "torch" in sys.modules else nullcontext()


def _model_new(module: ModuleType) -> Form:
    """KernelBench's reductions and scans take the axis in their constructor, and work on a batch."""
    model_class = module.ModelNew
    arguments = getattr(module, "get_init_inputs", lambda: [1] * _needed_by(model_class))()
    bound = inspect.signature(model_class).bind(*arguments)
    bound.apply_defaults()
    axis = next((value for value in bound.arguments.values() if type(value) is int), None)
    examples = None
    # Only their shapes matter, and they may have gigabytes. Those that are moved to a device cannot be made so.
    with suppress(AttributeError, AssertionError, RuntimeError), _in_torch(lambda torch: torch.device("meta")):
        examples = module.get_inputs()
    inputs = _needed_by(model_class.forward) - 1

    def rank_and_axis(operation: Operation) -> tuple[int, int]:
        usual_rank = {None: 1, -1: 1, 1: 3 if operation.gives_totals else 2}.get(axis, abs(axis or 0) + 1)
        rank = len(examples[0].shape) if examples else usual_rank
        return rank, min(1, rank - 1) if axis is None else axis % rank

    def layouts(operation: Operation) -> list[str]:
        rank, along = rank_and_axis(operation)
        has = {"flat": True, "rows": axis is not None and along > 0, "columns": axis is not None and along < rank - 1}
        return [layout for layout, is_there in has.items() if is_there]

    @cache
    def shape_for(case: Case) -> list[int]:
        rank, along = rank_and_axis(next(known for known in OPERATIONS.values() if known.name == case.op))
        shape = [1] * rank
        shape[0 if case.layout == "rows" else -1] = case.parts
        shape[along] = case.n // case.parts
        return shape

    model = cache(lambda: model_class(*arguments))

    def call(*arrays: Any, case: Case) -> Any:
        shape = shape_for(case)
        with _in_torch(lambda torch: torch.no_grad()):
            return model().forward(*(array.reshape(shape) for array in arrays[:inputs]))

    return Form(call, lambda count, _outputs: count == inputs, layouts)


# By the name that shows it in a file.
FORMS = {"ModelNew": _model_new, "custom_kernel": _custom_kernel, "solve": _solve}
