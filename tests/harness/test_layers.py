"""The layers of the code, as docs/developing.md and docs/inside-the-library.md draw them."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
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


def imports_of(root, package):
    """For each module, those of the package that it imports, in functions too."""
    paths = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (root / package).rglob("*.py")
    }
    graph = {module: set() for module in paths}
    for module, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names} & paths.keys()
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name(
                    "." * node.level + (node.module or ""), ".".join(path.relative_to(root).parts[:-1])
                )
                names = {f"{source}.{alias.name}" for alias in node.names if not alias.name.startswith("_")}
                graph[module] |= {name if name in paths else source for name in names} & paths.keys()
    return graph


@pytest.mark.parametrize(("root", "package"), [("python", "sumscan"), ("analysis", "sumscan_report")])
def test_pythons_imports_have_no_cycle(root, package):
    graph = imports_of(ROOT / root, package)
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph) > 10


def test_pythons_folders_import_one_way():
    may_use = {"arrays": set(), "harness": set(), "baselines": {"arrays", "harness"}}
    for module, imported in imports_of(ROOT / "python", "sumscan").items():
        # The command puts the harness and the baselines together.
        if (folder := f"{module}.".split(".")[1]) in may_use and module != "sumscan.harness.command":
            assert {name.split(".")[1] for name in imported} <= may_use[folder] | {folder}, module
