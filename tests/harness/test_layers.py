"""The shapes of harness/ and of the library, as docs/architecture.md and docs/inside-the-library.md draw them."""

import re

from conftest import ROOT

HARNESS = ROOT / "harness"
LAYERS = [
    "include",
    "platform",
    "inputs",
    "operations",
    "timing",
    "check",
    "cases",
    "loading",
    "measure",
    "results",
    "running",
    "reproduce",
    "judge",
    "explain",
    "cli",
]
EMULATOR = HARNESS / "emulator"
EVERY_SOURCE = [path for path in HARNESS.rglob("*") if path.suffix in {".cpp", ".h", ".hpp", ".cu", ".cuh"}]
SOURCES = [path for path in EVERY_SOURCE if EMULATOR not in path.parents]


def layer_of(path):
    return path.relative_to(HARNESS).parts[0]


def test_every_source_is_in_a_layer():
    assert {layer_of(path) for path in SOURCES} == set(LAYERS)


def test_includes_point_one_way():
    for path in SOURCES:
        for included in re.findall(r'#include "([^"]+)/', path.read_text()):
            layer = "loading" if included.startswith("emulator/") else included
            assert LAYERS.index(layer) <= LAYERS.index(layer_of(path)), f"{path} includes {included}/"


def test_the_librarys_includes_point_one_way():
    layers = ["base", "threads", "operands", "carries", "tiles", "exact", "kernels", "calls"]
    headers = list((ROOT / "handwritten/include/sumscan/detail").rglob("*.cuh"))
    assert {path.parent.name for path in headers} == set(layers)
    for path in headers:
        for included in re.findall(r"#include <sumscan/detail/(\w+)/", path.read_text()):
            assert layers.index(included) <= layers.index(path.parent.name), f"{path} includes {included}/"


def test_the_emulator_uses_nothing_of_sumscans():
    sources = set(EVERY_SOURCE) - set(SOURCES)
    assert sources
    for path in sources:
        assert "#include <sumscan/" not in path.read_text(), path
        for included in re.findall(r'#include "([^"]+)"', path.read_text()):
            assert (path.parent / included).resolve() in {source.resolve() for source in sources}, path


def test_only_an_operations_own_file_names_it():
    for path in SOURCES:
        if layer_of(path) not in {"include", "operations"}:
            assert not re.search(
                r'\bOp::\w|is_scan|is_extremum|"(sum|dot|\w+_scan|(arg)?(min|max))"', path.read_text()
            ), path


def test_the_python_bindings_use_only_public_headers():
    sources = list((ROOT / "python/bindings").iterdir())
    assert sources
    for path in sources:
        assert not re.search(r'#include "[^"]*/|sumscan/detail/|detail::', path.read_text()), path
