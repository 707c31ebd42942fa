"""Finds the kernel in a file that declares none, and makes its declarations."""

import ast
from importlib.util import find_spec
from types import ModuleType

from .._harness import Arithmetic, Determinism, Type
from .frameworks import FRAMEWORKS, Framework
from .kernels import Kernel, tasks_among
from .operands import OPERATIONS, operand_count
from .plain_forms import FORMS, Form, expression, function
from .vocabulary import Refusal

# The first of these that a file imports decides its arrays.
ARRAYS_OF = {"torch": "torch", "triton": "torch", "jax": None, "cupy": "cupy", "numpy": "numpy"}
NOT_KERNELS = ("_", "main", "test", "get_inputs", "get_init_inputs")


def plain_kernel(module: ModuleType, source: bytes, call: str) -> Kernel:
    tree = ast.parse(source)
    framework = _framework_of(tree)
    form = expression(module, call) if call else _form_in(module, tree)
    operations = {known.name: known for known in OPERATIONS.values()}

    def takes(op: str, element: str, layout: str) -> bool:
        operation, kind = operations[op], Type[element]
        return (
            not operation.interleaved(kind)
            and form.fits(*operand_count(operation, kind))
            and layout in form.layouts(operation)
        )

    types = [known.name for known in Type if known.name not in framework.lacks]
    try:
        tasks = tasks_among(list(operations), types, ["flat", "rows", "columns"], takes, framework)
    except ValueError:
        raise Refusal("no operation has as many operands as it takes; call it with --call") from None
    return Kernel(
        name="", idea="", function=form.function, framework=framework, tasks=tasks,
        block=None, items=None, blocks_per_sm=None, depth=None, workspace=0,
        determinism=Determinism.none, determinism_except=[], determinism_except_in=[], arithmetic=Arithmetic.ieee,
        batch_invariant=[], monotonic=False, ignores_nan=False, destroys_input=False, synchronises=False,
        is_library=False, is_plain=True, returns=form.returns,
    )  # fmt: skip


def is_for_the_gpu(source: bytes) -> bool:
    return any(ARRAYS_OF[package] != "numpy" for package in _packages_in(ast.parse(source)) & ARRAYS_OF.keys())


def _packages_in(tree: ast.Module) -> set[str]:
    imported = {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module or "" for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    return {name.partition(".")[0] for name in imported}


def _framework_of(tree: ast.Module) -> Framework:
    packages = _packages_in(tree)
    usual = "torch" if find_spec("torch") else "numpy"
    arrays = next((arrays for package, arrays in ARRAYS_OF.items() if package in packages), usual)
    if arrays is None:
        raise Refusal("a kernel in JAX has to be marked with @sumscan.kernel")
    return FRAMEWORKS[arrays]


def _form_in(module: ModuleType, tree: ast.Module) -> Form:
    for name, form_of in FORMS.items():
        if hasattr(module, name):
            return form_of(module)
    names = _outermost_functions(tree)
    if len(names) != 1:
        found = f"any of {', '.join(names)} may be its kernel" if names else "it has no function to call"
        raise Refusal(f"{found}; choose with --call, as in --call 'my_sum(a)'")
    return function(getattr(module, names[0]))


def _outermost_functions(tree: ast.Module) -> list[str]:
    """Those that no other of them uses. Triton's kernels are launched, and never called."""
    functions = {
        node.name: node
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        and not node.name.startswith(NOT_KERNELS)
        and not any(ast.unparse(decorator).startswith(("triton.", "jit")) for decorator in node.decorator_list)
    }
    used = {
        node.id
        for name, body in functions.items()
        for node in ast.walk(body)
        if isinstance(node, ast.Name) and node.id != name
    }
    return [name for name in functions if name not in used]
