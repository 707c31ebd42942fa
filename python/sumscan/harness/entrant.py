"""What the harness calls, for one kernel. bindings/python_kernel.cpp is the other side."""

import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .. import _harness
from .._harness import Call, Shape
from .kernels import Kernel
from .operands import EXTRAS, OPERATIONS, Buffer, case_of, operand_count, operands_of
from .returning import copy_result
from .tracebacks import trouble_of
from .vocabulary import Case


@dataclass
class _Bound:
    arrays: list[Any]
    call: Callable[[], object]
    result: object = None


class Entrant:
    explain = staticmethod(trouble_of)

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self._bound: dict[int, _Bound] = {}  # by their output's address; a graph has many
        self._may_use_any_stream = kernel.is_plain and kernel.framework.on_gpu

    def plan(self, shape: Shape) -> tuple[int, int]:
        self.kernel.framework.start()
        case = case_of(shape)
        depth = sys.maxsize if self.kernel.depth is None else _count("depth", self.kernel.depth, case)
        return _count("workspace", self.kernel.workspace, case), depth

    def prepare(self, call: Call) -> None:
        self.kernel.framework.use_stream(call.stream)
        self._bound = {call.output(0): self._bind(call)}

    def run(self, call: Call) -> None:
        address = call.output(0)
        if address not in self._bound:
            self._bound[address] = self._bind(call)
        bound = self._bound[address]
        waits = self._may_use_any_stream and call.may_synchronise
        if waits:
            _harness.wait_for(call.stream)
        bound.result = bound.call()
        if waits:
            _harness.wait_for_device()

    def deliver(self, call: Call) -> None:
        bound = self._bound[call.output(0)]
        inputs, _ = operand_count(OPERATIONS[call.op], call.type)
        copy_result(bound.result, bound.arrays[:inputs], bound.arrays[inputs:], call)

    def _bind(self, call: Call) -> _Bound:
        framework = self.kernel.framework

        def viewed(argument: Any) -> Any:
            return framework.view(argument) if isinstance(argument, Buffer) else argument

        arrays = [viewed(buffer) for buffer in operands_of(call)]
        extras = {name: viewed(EXTRAS[name](call)) for name in self.kernel.extras}
        return _Bound(arrays, framework.bind(self.kernel.function, arrays, extras, call.stream))


def _count(what: str, declared: int | Callable[[Case], int], case: Case) -> int:
    count = operator.index(declared(case) if callable(declared) else declared)
    if not 0 <= count <= sys.maxsize:
        raise ValueError(f"the declared {what} cannot be {count}")
    return count
