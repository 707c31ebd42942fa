"""Users' .cu files, as they are: compiled, loaded and judged, on the GPU if there is one and else on the emulator."""

import csv
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

FILES = ROOT / "tests/files"
SMALL = "--max-size 2^11"
pytestmark = pytest.mark.usefixtures("emulator")


class Word(str):
    """It is not split into words."""


def verdicts(run):
    assert run.stdout, run.stderr
    return {entry["impl"]: entry for entry in json.loads(run.stdout)}


def verdict(run):
    (entry,) = verdicts(run).values()
    return entry


def kinds(entry):
    return [fault["kind"] for fault in entry["faults"]]


def line_of(name, text):
    lines = (FILES / name).read_text().splitlines()
    return f"{Path(name).name}:{next(number for number, line in enumerate(lines, 1) if text in line)}"


@pytest.mark.parametrize(("file", "task"), [("sum.cu", "sum f32"), ("scan.cu", "inclusive_scan i32")])
def test_a_solve_that_prints_allocates_and_has_a_main_passes_with_no_flags(sumscan, file, task):
    run = sumscan("judge", FILES / file, f"--json {SMALL}")
    entry = verdict(run)
    assert (run.status, entry["impl"], entry["reason"].startswith(f"as {task};")) == (0, file, True), entry
    assert (entry["sizes"][0]["smallest"], "Adding up" in run.stderr) == (1, False)
    assert str(FILES) not in json.dumps(run.document["context"])


@pytest.mark.parametrize(
    ("file", "fault", "kind", "pattern"),
    [
        ("sum.cu", "barrier", "missing_barrier", "apart from that, right at every size tried"),
        ("sum.cu", "tail", "dropped_tail", "right up to 64, and for multiples of 64; wrong otherwise"),
        ("sum.cu", "identity", "wrong_identity", "wrong at every size tried"),
        ("sum.cu", "limit", "dropped_tail", "right up to 1,000; wrong otherwise"),
        ("scan.cu", "carry", "lost_carry", "right up to 32; wrong otherwise"),
        ("scan.cu", "tail", "dropped_tail", "right up to 32, and for multiples of 32; wrong otherwise"),
        ("scan.cu", "unwritten", "unwritten_output", "wrong at every size tried"),
    ],
)
def test_a_fault_is_named_with_the_sizes_that_show_it(sumscan, file, fault, kind, pattern):
    op = {"sum.cu": "sum", "scan.cu": "inclusive_scan"}[file]
    entry = verdict(sumscan("judge --op", op, FILES / file, f"-DFAULT={fault} --json {SMALL}"))
    assert (entry["verdict"], kinds(entry), entry["pattern"]) == ("fail", [kind], pattern)
    if fault == "barrier":
        assert entry["faults"][0]["line"] in {line_of(file, "= own;"), line_of(file, "+= sums[")}
    if fault == "carry":
        assert "/n:33/ones/" in entry["case"]
        assert "index 32: expected 33, got 1" in entry["reason"]


def test_without_a_diagnosis_a_failure_names_no_fault(sumscan):
    run = sumscan("judge --op sum", FILES / "sum.cu", f"-DFAULT=tail --no-diagnosis --json {SMALL}")
    entry = verdict(run)
    assert (run.status, entry["reason_code"], kinds(entry)) == (1, "wrong_output", [])


@pytest.mark.parametrize(
    ("fault", "kind", "flag"), [("zeroed", "unzeroed_output", "--zeroed"), ("aligned", "misalignment", "--aligned 16")]
)
def test_a_kernel_passes_once_its_need_is_stated(sumscan, fault, kind, flag):
    flags = f"-D FAULT={fault} --op sum --json {SMALL}"
    entry = verdict(sumscan("judge", FILES / "sum.cu", flags))
    assert (kinds(entry), flag.split()[0] in entry["reason"]) == ([kind], True)
    assert subprocess.run(entry["repeat"], shell=True, capture_output=True, check=False).returncode == 1
    entry = verdict(sumscan("judge", FILES / "sum.cu", flags, flag))
    assert (entry["verdict"], f"only for {entry['contract']};" in entry["reason"]) == ("pass", True)


def test_garbage_in_the_output_never_vanishes_in_a_sum(sumscan):
    for seed in range(8):
        flags = f"-D FAULT=zeroed --op sum --size 1000 --data ones --calls 0 --change-seed {seed}"
        (row,) = sumscan("verify", FILES / "sum.cu", flags).rows
        # The first call meets garbage, and a later one NaN.
        assert (row["status"], "nan" in row["reason"]) == ("wrong", False), seed


@pytest.mark.parametrize(
    ("sizes", "is_allowed", "expected"),
    [
        ("64..2^11:+64", lambda n: n % 64 == 0, "pass"),
        ("1..2^11", lambda n: n.bit_count() == 1, "pass"),
        ("1..64:+1,640", lambda n: 1 <= n <= 64 or n == 640, "pass"),
        ("32..2^11:+32", lambda n: n % 32 == 0, "fail"),
        ("64,65", lambda n: n in {64, 65}, "fail"),
    ],
)
def test_stated_sizes_are_the_only_ones_and_nothing_is_relaxed_among_them(sumscan, sizes, is_allowed, expected):
    run = sumscan("judge", FILES / "sum.cu", f"-DFAULT=tail --op sum --json --size {sizes}")
    assert verdict(run)["verdict"] == expected
    assert all(is_allowed(row["n"]) for row in run.rows)


@pytest.mark.parametrize(
    ("name", "call", "expected_kinds", "words"),
    [
        ("shared_tree", "dot<<<n / 256, 256>>>(a, b, partials)", ["missing_barrier", "dropped_tail"], "of 256"),
        ("interleaved", "dot<<<1, n>>>(a, b, partials, out, n)", ["bad_access", "bad_launch"], "expected 4, got 2"),
        ("global_fold", "fold<<<1, n / 2>>>(a, out)", ["dropped_tail"], "powers of two from 2 to 2,048; wrong"),
        ("shared_fold", "fold<<<1, n / 2, 2 * n>>>(a, out)", ["dropped_tail"], "powers of two from 2 to 2,048; wrong"),
        ("hillis_steele", "scan<<<1, n / 2, 4 * n>>>(a, out, n)", ["unwritten_output"], "/exclusive_scan/i32/"),
    ],
)
def test_the_founding_programs_defects_are_named(sumscan, name, call, expected_kinds, words):
    entry = verdict(sumscan("judge --json --emulate", FILES / f"founding/{name}.cu", "--call", Word(call)))
    assert (kinds(entry)[: len(expected_kinds)], words in entry["reason"]) == (expected_kinds, True), entry


def test_partials_are_joined_for_any_grid_and_block(sumscan):
    call = Word("dot<<<min(size_t{1500}, n), block, 4 * block, stream>>>(a, b, partials, n)")
    run = sumscan("verify", FILES / "founding/grid_stride.cu", "--call", call, "--size 1,7,3000 --block 1,33")
    assert [(row["op"], row["status"]) for row in run.rows] == [("dot", "ok")] * 6


def test_a_template_needs_its_type_and_may_have_several(sumscan):
    call = ["--call", Word("largest<<<(n + block - 1) / block, block>>>(a, partials, n)"), FILES / "max.cu"]
    run = sumscan("judge", *call)
    assert (run.status, "--type" in run.stderr) == (2, True)
    assert kinds(verdict(sumscan("judge --json --op max --type f32", *call))) == ["wrong_identity"]
    entry = verdict(sumscan("judge --json --type f64,i64 -DPADS_WITH_FIRST --block 32 --max-size 99", *call))
    assert (entry["verdict"], entry["reason"].startswith("as max f64, max i64;")) == ("pass", True), entry


@pytest.mark.parametrize(
    ("call", "construct"),
    [("over_active_lanes<<<1, 32>>>(a, out)", "__activemask"), ("launch_many_blocks(a, out)", "cooperative launch")],
)
def test_what_the_emulator_cannot_know_is_untested(sumscan, call, construct):
    entry = verdict(
        sumscan("judge --emulate --json --type f32 --size 32", FILES / "unknowable.cu", "--call", Word(call))
    )
    assert (entry["verdict"], construct in entry["reason"]) == ("untested", True), entry


def test_a_const_input_must_stay_as_it_is(sumscan):
    run = sumscan("judge --json --op sum -DFAULT=writes_input", FILES / "sum.cu")
    assert verdict(run)["reason_code"] == "changed_input"


def test_each_file_of_a_folder_has_its_own_fate(sumscan, tmp_path):
    folder = tmp_path / "homework"
    sources = {
        "ann/sum.cu": f'\ufeff#include "{FILES}/sum.cu"\r\n',
        "bob/sum.cu": f'#define FAULT exits\n#include "{FILES}/sum.cu"\n',
        '=1+1, "$(touch x)" é.cu': "int broken = ;\n",
        "empty.cu": "",
        "hangs.cu": f'#define FAULT hangs\n#include "{FILES}/sum.cu"\n',
        "starts_badly.cu": "#include <cstdlib>\nint early = (std::abort(), 0);\n",
        "__MACOSX/._sum.cu": "\0\5",
    }
    for name, text in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, newline="")
    run = sumscan("judge --op sum", folder, f"--timeout 3 {SMALL} --csv", tmp_path / "marks.csv")
    with (tmp_path / "marks.csv").open(newline="") as file:
        rows = {row["file"]: row for row in csv.DictReader(file)}
    assert {name: row["verdict"] for name, row in rows.items()} == {
        """'=1+1, "$(touch x)" é.cu""": "fail",
        "ann/sum.cu": "pass",
        "bob/sum.cu": "fail",
        "empty.cu": "untested",
        "hangs.cu": "fail",
        "starts_badly.cu": "fail",
    }
    assert (run.status, len(run.stdout.splitlines()), Path("x").exists()) == (1, 6, False)
    assert "exited with status 3" in rows["bob/sum.cu"]["reason"]
    assert "too many numbers" in rows["bob/sum.cu"]["reason"]
    assert "(1): error: expected an expression\n  int broken = ;" in run.stderr


def test_structs_of_one_name_are_timed_beside_baselines_that_are_measured_once(sumscan, tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        shutil.copy(FILES / "on_the_cpu.cu", tmp_path / name / "k.cu")
    run = sumscan("judge --json --size 1..2^12:+1 --csv", tmp_path / "a.csv", tmp_path / "a/k.cu", tmp_path / "b/k.cu")
    found = verdicts(run)
    assert {name: entry["verdict"] for name, entry in found.items()} == {
        f"{folder}/k.cu:mine/{name}": expected
        for folder in "ab"
        for name, expected in [("right", "pass"), ("wrong", "fail")]
    }
    assert found["b/k.cu:mine/right"]["speeds"][0]["library"].startswith("cpu/")
    assert [row["impl"] for row in run.rows].count("cpu/std") == 1
    with (tmp_path / "a.csv").open() as file:
        assert [(row["file"], row["verdict"]) for row in csv.DictReader(file)] == [
            ("a/k.cu", "fail"),
            ("b/k.cu", "fail"),
        ]


@pytest.mark.slow
def test_a_build_is_kept_until_the_file_a_header_or_a_flag_changes(sumscan, report, tmp_path):
    (tmp_path / "my headers").mkdir()
    header = tmp_path / "my headers/choice.h"
    header.write_text("#define ONLY_RIGHT\n")
    (tmp_path / "k.cu").write_text(f'#include <choice.h>\n#include "{FILES}/on_the_cpu.cu"\n')
    cache = tmp_path / "cache"

    def outcome(*flags):
        (tmp_path / "out.json").unlink(missing_ok=True)
        sumscan_flags = ["--size 100 --samples 4 --impl cpu/std -I", header.parent, *flags]
        run = sumscan("run", tmp_path / "k.cu", *sumscan_flags, XDG_CACHE_HOME=str(cache))
        return len(run.rows), len(list(cache.glob("sumscan/*.so"))), run.document["context"]["sweep"]

    first = outcome()
    assert (first[:2], outcome()) == ((2, 1), first)
    assert report("plot", tmp_path / "out.json", "--out", tmp_path / "figures").returncode == 0
    assert outcome("--flags", Word("-O1 -DUNUSED"))[:2] == (2, 2)
    header.write_text("#define ONLY_RIGHt\n")
    assert outcome()[:2] == (3, 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "earlier_folder", "variable"),
    [
        ("choice.h", ".", None),
        ("inner/choice.h", "first", None),
        ("choice.h", "first", "CPATH"),
        ("choice.h", "first", "NVCC_APPEND_FLAGS"),
    ],
)
def test_a_new_header_that_hides_another_is_compiled(sumscan, tmp_path, name, earlier_folder, variable):
    for folder in ("first/inner", "last/inner"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "last" / name).write_text("#define ONLY_RIGHT\n")
    (tmp_path / "k.cu").write_text(f'#include "{name}"\n#include "{FILES}/on_the_cpu.cu"\n')
    first, last = tmp_path / "first", tmp_path / "last"
    values = {"CPATH": f"{first}:{last}", "NVCC_APPEND_FLAGS": f"-I{first} -I {last}"}
    flags, environment = ([], {variable: values[variable]}) if variable else (["-I", first, "-I", last], {})

    def rows():
        (tmp_path / "out.json").unlink(missing_ok=True)
        run = sumscan("run", tmp_path / "k.cu", "--size 100 --samples 4 --impl cpu/std", *flags, **environment)
        return len(run.rows)

    assert rows() == 2
    (tmp_path / earlier_folder / name).touch()
    assert rows() == 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([FILES / "absent.cu"], "No such file"),
        ([ROOT / "README.md"], "no .cu file"),
        ([ROOT / "docs"], "no file of kernels"),
        ([ROOT / "tests/conftest.py"], "python -m sumscan"),
        ([FILES / "max.cu"], "--call"),
        ([FILES / "max.cu", "--call", "largest<<<1,1>>>(a,a,n)"], "`out`"),
        ([FILES / "sum.cu", "--type i32"], "--type f32"),
        ([FILES / "sum.cu", "-DFAULT=identity"], "name it with --op"),
        ([FILES / "sum.cu", "--aligned 24"], "--aligned"),
        ([FILES / "sum.cu", "--size 5..1"], "bad size"),
        ([FILES / "sum.cu", "--csv", FILES / "sum.cu"], "a file of kernels"),
        ([FILES / "sum.cu", "--csv", ROOT / "README.md"], "holds no verdicts"),
        (["--impl cpu/std --call out"], "need a file"),
    ],
)
def test_bad_usage_names_its_cause(sumscan, arguments, words):
    run = sumscan("judge", *arguments)
    assert (run.status, words in run.stderr) == (2, True), run.stderr
