import enum

class Element(enum.Enum):
    float32 = 0
    float64 = 1
    float16 = 2
    bfloat16 = 3
    int32 = 4
    int64 = 5
    uint8 = 6
    int8 = 7
    int16 = 8

class Layout(enum.Enum):
    rows = 0
    columns = 1
    segments = 2
    wide_segments = 3
    indices = 4
    wide_indices = 5
    prepared_indices = 6

class Geometry:
    layout: Layout
    outer: int
    length: int
    inner: int
    row_stride: int
    parts: int
    def __init__(self, layout: Layout, outer: int, length: int, inner: int, row_stride: int, parts: int, /) -> None: ...

class Launcher:
    spare_bytes: int
    def __init__(
        self,
        kernel: str,
        element: Element,
        other: Element,
        result: Element,
        geometry: Geometry,
        exclusive: bool,
        reverse: bool,
        correction: float,
        device: int,
        /,
    ) -> None: ...
    @property
    def scratch_bytes(self) -> int: ...
    def launch(
        self, input: int, other: int, third: int, output: int, stream: int, spare: int, scratch: int, /
    ) -> None: ...

def raise_noted_fault() -> None: ...

class OnDevice:
    def __init__(self, device: int, /) -> None: ...
    def close(self) -> None: ...

class Owner:
    def __init__(self, device: int, stream: int, /) -> None: ...
    @property
    def is_graph(self) -> bool: ...

class Claim:
    def __init__(self, owner: Owner, stream: int, /) -> None: ...
    def extend(self, stream: int, /) -> None: ...
    def precedes(self, stream: int, /) -> bool: ...
    def has_ended(self) -> bool: ...
