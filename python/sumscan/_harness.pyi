import enum
from collections.abc import Callable

class Type(enum.Enum):
    i32 = 0
    i64 = 1
    f32 = 2
    f64 = 3
    u8 = 4
    f16 = 5
    bf16 = 6

class Layout(enum.Enum):
    flat = 0
    rows = 1
    columns = 2
    segments = 3
    keys = 4
    indices = 5
    wide_segments = 6
    wide_indices = 7
    prepared_indices = 8

class Determinism(enum.Enum):
    none = 0
    run_to_run = 1
    gpu_to_gpu = 2
    any_order = 3

class Arithmetic(enum.Enum):
    ieee = 0
    flushes_subnormals = 1
    exact = 2

class Operation:
    number: int
    name: str
    gives_totals: bool
    def takes(self, type: Type, /) -> bool: ...
    def interleaved(self, type: Type, /) -> bool: ...
    def inputs(self, type: Type, /) -> list[Type]: ...
    def outputs(self, type: Type, /) -> list[tuple[bool, int]]: ...

class Shape:
    op: int
    type: Type
    layout: Layout
    n: int
    parts: int
    part_length: int
    width: int
    is_wide: bool
    block: int
    items: int
    blocks_per_sm: int
    multiprocessors: int
    may_synchronise: bool

class Call(Shape):
    stream: int
    workspace: int
    workspace_bytes: int
    offsets: int
    wide_offsets: int
    indices: int
    order: int
    keys: int
    keys_out: int
    count_out: int
    def input(self, number: int, /) -> int: ...
    def output(self, number: int, /) -> int: ...

def operations() -> list[Operation]: ...
def lend(address: int, shape: tuple[int, ...], element: tuple[int, int], on_gpu: bool, /) -> object: ...
def current_device() -> int: ...
def wait_for(stream: int, /) -> None: ...
def wait_for_device() -> None: ...
def register(entrant: object, /) -> None: ...
def register_reader(read: Callable[[bytes, bytes], object], /) -> None: ...
def run_program(name: list[bytes], command: list[bytes], code_files: list[bytes], arguments: list[bytes], /) -> int: ...
