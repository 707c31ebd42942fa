"""The arguments of a kernel: the harness's buffers with their shapes and types, and what it may ask for by name."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .._harness import Call, Layout, Operation, Shape, Type, operations
from .vocabulary import Case

OPERATIONS = {operation.number: operation for operation in operations()}

SIGNED, UNSIGNED, FLOAT, BFLOAT = 0, 1, 2, 4  # DLPack's codes
ELEMENTS = {
    Type.i32: (SIGNED, 32),
    Type.i64: (SIGNED, 64),
    Type.f32: (FLOAT, 32),
    Type.f64: (FLOAT, 64),
    Type.u8: (UNSIGNED, 8),
    Type.f16: (FLOAT, 16),
    Type.bf16: (BFLOAT, 16),
}


class Buffer(NamedTuple):
    address: int
    shape: tuple[int, ...]
    element: tuple[int, int]


def case_of(shape: Shape) -> Case:
    return Case(
        op=OPERATIONS[shape.op].name,
        type=shape.type.name,
        layout=shape.layout.name,
        n=shape.n,
        parts=shape.parts,
        part_length=shape.part_length,
        block=shape.block,
        items=shape.items,
        blocks_per_sm=shape.blocks_per_sm,
        multiprocessors=shape.multiprocessors,
        width=shape.width,
    )


def operand_count(operation: Operation, element: Type) -> tuple[int, int]:
    """How many input arrays and output arrays there are. Interleaved operands share one."""
    if operation.interleaved(element):
        return 1, 1
    return len(operation.inputs(element)), len(operation.outputs(element))


def operands_of(call: Call) -> list[Buffer]:
    operation = OPERATIONS[call.op]
    matrices = {Layout.rows: (call.parts, call.part_length), Layout.columns: (call.part_length, call.parts)}
    row = (call.width,) if call.is_wide else ()
    input_shape: tuple[int, ...] = matrices.get(call.layout, (call.n // call.width, *row))
    output_shape = (call.parts, *row) if operation.gives_totals else input_shape
    integer = UNSIGNED if ELEMENTS[call.type][0] == UNSIGNED else SIGNED

    inputs = [
        Buffer(call.input(number), input_shape, ELEMENTS[element])
        for number, element in enumerate(operation.inputs(call.type))
    ]
    outputs = [
        Buffer(call.output(number), output_shape, (FLOAT if is_float else integer, 8 * size))
        for number, (is_float, size) in enumerate(operation.outputs(call.type))
    ]
    if operation.interleaved(call.type):
        return [shared[0]._replace(shape=(*shared[0].shape, len(shared))) for shared in (inputs, outputs)]
    return inputs + outputs


def _vector(address: int, length: int, element: Type) -> Buffer | None:
    return Buffer(address, (length,), ELEMENTS[element]) if address else None


def _offsets(call: Call) -> Buffer | None:
    return _vector(call.offsets, call.parts + 1, Type.i32) or _vector(call.wide_offsets, call.parts + 1, Type.i64)


EXTRAS: dict[str, Callable[[Call], Any]] = {
    "case": case_of,
    "op": lambda call: OPERATIONS[call.op].name,
    "axis": lambda call: int(call.layout == Layout.rows),
    "block": lambda call: call.block,
    "items": lambda call: call.items,
    "blocks_per_sm": lambda call: call.blocks_per_sm,
    "offsets": _offsets,
    "indices": lambda call: _vector(call.indices, call.n // call.width, Type.i32),
    "order": lambda call: _vector(call.order, call.n // call.width, Type.i32),
    "keys": lambda call: _vector(call.keys, call.n, Type.i32),
    "keys_out": lambda call: _vector(call.keys_out, call.parts, Type.i32),
    "count_out": lambda call: _vector(call.count_out, 1, Type.i64),
    "workspace": lambda call: _vector(call.workspace, call.workspace_bytes, Type.u8),
}
