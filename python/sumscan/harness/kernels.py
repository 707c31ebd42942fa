"""A declared kernel in the harness's terms. A mistake in a declaration is refused here, at its line."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from .._harness import Arithmetic, Determinism, Layout, Operation, Type
from .frameworks import FRAMEWORKS, Framework
from .operands import EXTRAS, OPERATIONS, operand_count
from .vocabulary import Case, Names, Setting

Value = TypeVar("Value")
USUAL_TYPES = ("i32", "i64", "f32", "f64")


class Task(NamedTuple):
    op: int
    type: Type
    layouts: list[Layout]


@dataclass
class Kernel:
    name: str
    idea: str
    function: Callable[..., Any]
    framework: Framework
    tasks: list[Task]
    block: Setting | None
    items: Setting | None
    blocks_per_sm: Setting | None
    depth: int | Callable[[Case], int] | None
    workspace: int | Callable[[Case], int]
    determinism: Determinism
    determinism_except: list[int]
    determinism_except_in: list[Layout]
    arithmetic: Arithmetic
    batch_invariant: list[Layout]
    monotonic: bool
    ignores_nan: bool
    destroys_input: bool
    synchronises: bool
    is_library: bool
    is_plain: bool = False  # it has no name, and the harness settles what it declares
    returns: bool = False  # its result, which is then copied to the outputs
    extras: list[str] = field(init=False)  # the further arguments that the function names

    def __post_init__(self) -> None:
        if not self.is_plain and not re.fullmatch(r"[\w.+-]+(/[\w.+-]+)*", self.name):
            raise ValueError(f"the name {self.name!r} may hold only letters, digits and _.+-/, as in 'mine/sum'")
        signature = inspect.signature(self.function)
        self.extras = [name for name in signature.parameters if name in EXTRAS]
        for setting in ("block", "items", "blocks_per_sm"):
            _check_setting(setting, getattr(self, setting), is_taken=setting in self.extras)
        if self.framework.has_own_stream or not all(self._takes_only_inputs(signature, task) for task in self.tasks):
            for task in self.tasks:
                self._check_signature(signature, task)
        else:
            self.function, self.returns = _without_outputs(self.function, signature, self.extras), True

    def _takes_only_inputs(self, signature: inspect.Signature, task: Task) -> bool:
        # (x, out) with an operation of two inputs is a mistake, and no function of two inputs.
        if any(name.startswith("out") for name in signature.parameters):
            return False
        inputs, outputs = operand_count(OPERATIONS[task.op], task.type)
        return not self._objection(signature, inputs) and bool(self._objection(signature, inputs + outputs))

    def _objection(self, signature: inspect.Signature, arrays: int) -> TypeError | None:
        try:
            signature.bind(*range(arrays), **dict.fromkeys(self.extras))
        except TypeError as error:
            return error
        return None

    def _check_signature(self, signature: inspect.Signature, task: Task) -> None:
        operation = OPERATIONS[task.op]
        inputs, outputs = operand_count(operation, task.type)
        if error := self._objection(signature, inputs + outputs):
            raise TypeError(
                f"{self.name} must take the {inputs} input and {outputs} output arrays of {operation.name}, or only "
                f"the inputs if it returns its result, and then any of {', '.join(EXTRAS)}: {error}"
            )


declared: list[Kernel] = []


def _without_outputs(
    function: Callable[..., Any], signature: inspect.Signature, extras: list[str]
) -> Callable[..., Any]:
    inputs = sum(part.default is part.empty for name, part in signature.parameters.items() if name not in extras)
    return lambda *arrays, **named: function(*arrays[:inputs], **named)


def _check_setting(name: str, setting: object, is_taken: bool) -> None:
    if setting is None and not is_taken:
        return
    if not isinstance(setting, Setting):
        raise TypeError(f"declare {name} as sumscan.powers_of_two(least, most, usual) or sumscan.any_of(...)")
    least, most, usual, powers_of_two = setting
    if not all(type(value) is int for value in (least, most, usual)) or not 1 <= least <= usual <= most < 2**31:
        raise ValueError(f"{name} needs integers with 1 <= least <= usual <= most, not {least}, {most} and {usual}")
    if powers_of_two and usual.bit_count() != 1:
        raise ValueError(f"the usual {name}, {usual}, is no power of two")


def _named(what: str, name: str, choices: Mapping[str, Value]) -> Value:
    if name not in choices:
        raise ValueError(f"unknown {what} {name!r}; choose from {', '.join(choices)}")
    return choices[name]


def _all_named(what: str, names: Names, choices: Mapping[str, Value]) -> list[Value]:
    return [_named(what, name, choices) for name in ([names] if isinstance(names, str) else names)]


def framework_named(name: str) -> Framework:
    return _named("kind of arrays", name, FRAMEWORKS)


def determinism_named(name: str) -> Determinism:
    return _named("determinism", name, Determinism.__members__)


def arithmetic_named(name: str) -> Arithmetic:
    return _named("arithmetic", name, Arithmetic.__members__)


def operations_named(names: Names) -> list[Operation]:
    return _all_named("operation", names, {known.name: known for known in OPERATIONS.values()})


def layouts_named(names: Names) -> list[Layout]:
    return _all_named("layout", names, Layout.__members__)


def tasks_among(
    ops: Names,
    types: Names | None,
    layouts: Names,
    takes: Callable[[str, str, str], bool] | None,
    framework: Framework,
) -> list[Task]:
    """The combinations that both the harness and the kernel have."""
    operations = operations_named(ops)
    held = {known.name: known for known in Type if known.name not in framework.lacks}
    elements = _all_named(f"type for {framework.name} arrays", USUAL_TYPES if types is None else types, held)
    kinds = layouts_named(layouts)
    tasks = [
        Task(operation.number, element, taken)
        for operation in operations
        for element in elements
        if operation.takes(element)
        and (taken := [kind for kind in kinds if takes is None or takes(operation.name, element.name, kind.name)])
    ]
    if not tasks:
        raise ValueError(f"no case is left: {ops!r} exists for none of these types and layouts")
    return tasks
