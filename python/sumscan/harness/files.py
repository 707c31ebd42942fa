"""Imports a user's file of kernels."""

import hashlib
import os
import sys
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import _harness
from .entrant import Entrant
from .kernels import declared
from .plain_code import is_for_the_gpu, plain_kernel
from .sources import sources_of
from .tracebacks import trouble_of
from .vocabulary import Refusal

_numbers = count()
_EXTENSIONS = Path(os.environ.get("TORCH_EXTENSIONS_DIR", "~/.cache/torch_extensions"))
_folders_read: set[str] = set()


@dataclass
class Reading:
    entrants: list[Entrant] = field(default_factory=list)
    sources: list[bytes] = field(default_factory=list)
    trouble: tuple[bool, str] | None = None


def run_as_module(path: Path, source: bytes) -> ModuleType:
    # Triton and torch.compile look a function's module up by name.
    module = ModuleType(f"sumscan_kernels_{next(_numbers)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))  # for the modules beside it
    if b"custom_kernel" in source and "task" not in sys.modules and not find_spec("task"):
        sys.modules["task"] = _gpu_modes_task()
    exec(compile(source, path, "exec"), module.__dict__)
    return module


def _gpu_modes_task() -> ModuleType:
    """A submission imports these two names for its annotations."""
    task = ModuleType("task")
    task.__dict__.update(input_t=Any, output_t=Any)
    return task


def _has_gpu() -> bool:
    try:
        _harness.current_device()
    except RuntimeError:
        return False
    return True


def _run_or_refuse(path: Path, source: bytes) -> ModuleType:
    """A file for the GPU may use it as it is imported. Without one, an error there proves nothing."""
    try:
        return run_as_module(path, source)
    except (SyntaxError, ModuleNotFoundError):
        raise
    except Exception as error:
        if not is_for_the_gpu(source) or _has_gpu():
            raise
        raise Refusal(f"there is no GPU, and without one it stops with {type(error).__name__}: {error}") from None


def read(path: bytes, call: bytes) -> Reading:
    """For a PATH of a command. It runs in a worker."""
    try:
        return _read(Path(os.fsdecode(path)).absolute(), os.fsdecode(call))
    except ModuleNotFoundError as error:
        return Reading(trouble=trouble_of(Refusal(f"it needs {error.name}, which is not installed")))
    except (Exception, SystemExit) as error:
        return Reading(trouble=trouble_of(error))


def _set_apart_from_earlier_files(path: Path) -> None:
    """Two students' files may give one name to different extensions, or to different modules beside them."""
    own = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    os.environ["TORCH_EXTENSIONS_DIR"] = os.path.expanduser(_EXTENSIONS / f"sumscan-{own}")
    others = _folders_read - {str(path.parent)}
    sys.path[:] = [*(folder for folder in sys.path if folder not in others), str(path.parent), *others]
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if (
            isinstance(file, str)
            and not name.startswith("sumscan")
            and any(file.startswith(os.path.join(folder, name.partition(".")[0])) for folder in others)
        ):
            del sys.modules[name]
    _folders_read.add(str(path.parent))


def _read(path: Path, call: str) -> Reading:
    _set_apart_from_earlier_files(path)
    already_declared, already_loaded = len(declared), set(sys.modules)
    source = path.read_bytes()
    module = _run_or_refuse(path, source)
    marked = declared[already_declared:]
    kernels = marked if marked and not call else [plain_kernel(module, source, call)]
    sources = sources_of([path], sys.modules.keys() - already_loaded)
    return Reading([Entrant(kernel) for kernel in kernels], [os.fsencode(file) for file in sources])
