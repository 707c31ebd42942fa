"""Python files that declare nothing. NumPy stands in for the frameworks, so that they run without a GPU."""

import json

import pytest
from python_program import needs_gpu_and, run_package

SMALL = ["--max-size", "2^10", "--json"]
FORMS = {
    "function.py": ("def helper(x):\n    return x\n\ndef total(x):\n    return helper(x).sum()", "sum f32"),
    "two_inputs.py": ("def inner(a, b):\n    return float((a * b).sum())", "dot f32"),
    "index.py": ("def where(x):\n    return x.argmax()", "argmax f32"),
    "solve.py": ("def solve(x, out, n):\n    out[:n] = x.cumsum(0)", "inclusive_scan f32"),
    "gpu_mode.py": ("from task import input_t\n\ndef custom_kernel(x: input_t):\n    return x.max()", "max f32"),
    "gpu_mode_pair.py": (
        "def custom_kernel(data):\n    x, out = data\n    out[...] = x.cumsum(0)\n    return out",
        "inclusive_scan f32",
    ),
    "kernel_bench.py": (
        "class ModelNew:\n    def __init__(self, dim):\n        self.dim = dim\n"
        "    def forward(self, x):\n        return lib.amin(x, self.dim)",
        "min f32, min f32 in rows, min f32 in columns",
    ),
}


def judged(folder, *words):
    run = run_package(folder, ["judge", *words, *SMALL])
    assert run.stdout, run.stderr
    return {entry["impl"]: entry for entry in json.loads(run.stdout)}


@pytest.mark.parametrize("library", ["numpy", pytest.param("torch", marks=needs_gpu_and("torch"))])
def test_each_form_is_judged_as_it_stands(tmp_path, library):
    for name, (source, _) in FORMS.items():
        (tmp_path / name).write_text(f"import {library} as lib\n{source}\n")
    found = judged(tmp_path, ".")
    assert {name: entry["reason"].partition(";")[0] for name, entry in found.items()} == {
        name: f"as {tasks}" for name, (_, tasks) in FORMS.items()
    }


def test_the_forms_work_with_pytorchs_tensors_on_the_cpu(tmp_path):
    pytest.importorskip("torch")
    on_the_cpu = (
        "import torch as lib\nfrom sumscan.harness.frameworks import FRAMEWORKS\n"
        "vars(FRAMEWORKS['torch']).update(on_gpu=False, start=lambda: None, use_stream=lambda stream: None)\n"
    )
    model = (
        "class ModelNew(lib.nn.Module):\n    def __init__(self, dim):\n        super().__init__()\n"
        "        self.dim = dim\n    def forward(self, x):\n        assert x.ndim == 3\n"
        "        return x.argmax(self.dim)\n"
        "def get_init_inputs():\n    return [1]\ndef get_inputs():\n    return [lib.rand(2**20, 2**20, 2**20)]\n"
    )
    (tmp_path / "model.py").write_text(on_the_cpu + model)
    (tmp_path / "pair.py").write_text(on_the_cpu + FORMS["gpu_mode_pair.py"][0])
    assert {entry["reason"].partition(";")[0] for entry in judged(tmp_path, ".").values()} == {
        "as argmax f32, argmax f32 in rows, argmax f32 in columns",
        "as inclusive_scan f32",
    }


def test_a_bad_file_loses_only_its_own_line(tmp_path):
    sources = {
        "drops.py": "def total(x):\n    print('noise')\n    return x[: max(len(x) // 64 * 64, 1)].sum()",
        "exits.py": "import os\nos._exit(5)",
        "lazy.py": "class Lazy(numpy.ndarray):\n    pass\n\ndef total(x):\n    return x.sum(keepdims=True).view(Lazy)",
        "needs.py": "import no_such_package",
        "several.py": "def one(x):\n    return x.sum()\n\ndef other(x):\n    return 0",
        "shape.py": "def total(x):\n    return x.repeat(2)",
        "syntax.py": "def (",
        "marked.py": "import sumscan\n@sumscan.kernel('mine/sum', 'sum', 'i32', 'numpy')\n"
        "def total(x):\n    return x.sum(keepdims=True)",
    }
    for name, source in sources.items():
        (tmp_path / name).write_text(f"import numpy\n{source}\n")
    found = judged(tmp_path, ".", "--op", "sum")
    assert {name: entry["verdict"] for name, entry in found.items() if entry["verdict"] != "fail"} == {
        "marked.py:mine/sum": "pass",
        "needs.py": "untested",
        "several.py": "untested",
    }
    assert [fault["kind"] for fault in found["drops.py"]["faults"]] == ["dropped_tail"]
    for name, words in {"exits": "status 5", "lazy": "Lazy", "shape": "(2,)", "syntax": "line 2"}.items():
        assert words in found[f"{name}.py"]["reason"]
    assert judged(tmp_path, "several.py", "--call", "one(a[:n])")["several.py"]["verdict"] == "pass"


def test_a_file_that_needs_a_gpu_to_be_imported_is_untested_without_one(tmp_path):
    (tmp_path / "early.py").write_text("raise RuntimeError('no driver')\nimport torch\n")
    (tmp_path / "wrong.py").write_text("raise RuntimeError('no driver')\nimport numpy\n")
    found = json.loads(run_package(tmp_path, "judge . --json", CUDA_VISIBLE_DEVICES="").stdout)
    assert [(entry["verdict"], "no driver" in entry["reason"]) for entry in found] == [
        ("untested", True),
        ("fail", True),
    ]


def test_modules_of_one_name_beside_two_files_stay_apart(tmp_path):
    for folder, op in [("ann", "sum"), ("bob", "max")]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "helper.py").write_text(f"def reduce(x):\n    return x.{op}()\n")
        (tmp_path / folder / "k.py").write_text("import numpy, helper\ndef mine(x):\n    return helper.reduce(x)\n")
    run = run_package(tmp_path, "verify ann/k.py bob/k.py --size 100")
    assert [(row["impl"], row["op"], row["status"]) for row in run.rows] == [
        ("ann/k.py", "sum", "ok"),
        ("bob/k.py", "max", "ok"),
    ]


def test_copying_a_returned_result_is_not_timed(tmp_path):
    (tmp_path / "k.py").write_text(
        "import numpy, time\nfrom sumscan.harness import entrant\ncopy = entrant.copy_result\n"
        "entrant.copy_result = lambda *all: (time.sleep(0.05), copy(*all))\n"
        "def total(x):\n    return x.sum()\n"
    )
    run = run_package(tmp_path, "run k.py --op sum --size 10 --samples 4 --calls 0")
    (row,) = (row for row in run.rows if row["impl"] == "k.py")
    assert (row["status"], row["real_time"] < 0.025e9) == ("ok", True)
