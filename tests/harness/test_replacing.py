"""One rule for every command that writes rows: it loses no measurement, respects locks, and reports a failed write."""

import fcntl
import gzip
import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, ROOT, journalled_rows, read_strictly, wait_until

RUN = "run --impl cpu/std --op sum --samples 4"
JUDGE = "judge --impl cpu/std --op sum --type i32 --layout flat --max-size 64"
HANGING = "run --impl fatal/hangs --op sum --size 9,10"
WRITERS = {
    "run": [f"{RUN} --size 9"],
    "verify": ["verify --impl cpu/std --op sum --size 9"],
    "judge": [JUDGE],
    "reproduce": ["reproduce", ROOT / "tests/released/cpu-run.json", "--op sum"],
}
each_writer = pytest.mark.parametrize("command", WRITERS.values(), ids=WRITERS)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "kept.json"


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def sizes_in(path):
    return [row["n"] for row in read_strictly(path)["benchmarks"]]


def bare(words, **options):
    """Runs the program without an --out."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run([BUILD / "sumscan_broken", *words.split()], check=False, **options)


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))


@each_writer
@pytest.mark.parametrize("is_gzipped", [False, True])
def test_a_machine_without_a_gpu_leaves_a_gpus_file_alone(sumscan, tmp_path, out, command, is_gzipped):
    packed = (ROOT / "tests/released/gpu-run.json.gz").read_bytes()
    out.write_bytes(packed if is_gzipped else gzip.decompress(packed))
    (tmp_path / "link.json").symlink_to(out)
    before = snapshot(tmp_path)
    run = sumscan(*command, "--out", tmp_path / "link.json", CUDA_VISIBLE_DEVICES="")
    assert (run.status, "measured on a GPU" in run.stderr, snapshot(tmp_path)) == (2, True, before), run.stderr


@pytest.mark.parametrize(
    "command", [*(WRITERS[name][0] for name in ("run", "verify", "judge")), f"{RUN} --timing graph"]
)
def test_fewer_timed_rows_are_refused_before_measuring(sumscan, tmp_path, out, command):
    sumscan(f"{RUN} --size 9,10 --out", out)
    before = snapshot(tmp_path)
    run = sumscan(command, "--out", out)
    assert (run.status, run.stdout, "has 2 timed rows" in run.stderr, snapshot(tmp_path)) == (2, "", True, before)


@each_writer
@pytest.mark.parametrize("content", [b"my notes\n", b'{"context": {}, "benchmarks": []}', b"[1]", b"\x1f\x8b\x08 torn"])
def test_a_file_of_another_kind_is_refused(sumscan, tmp_path, out, command, content):
    out.write_bytes(content)
    run = sumscan(*command, "--out", out)
    assert (run.status, "will not replace" in run.stderr, snapshot(tmp_path)) == (2, True, {out.name: content})


@each_writer
def test_the_same_command_replaces_its_own_file(sumscan, tmp_path, out, command):
    sumscan(*command, "--out", out)
    first = out.read_bytes()
    sumscan(*command, "--out", out)
    assert (list(snapshot(tmp_path)), out.read_bytes() != first) == ([out.name], True)


def test_other_measurements_are_kept_under_another_name(sumscan, tmp_path, out):
    suite = tmp_path / "mine.toml"
    for sizes in ([9, 10], [9]):
        suite.write_text(f"impl = 'cpu/std'\nop = 'sum'\nsize = {sizes}")
        assert sumscan("run --suite", suite, "--out", out).status == 0
    run = sumscan(f"{RUN} --size 11 --out", out)
    assert (run.status, "kept.replaced-2.json" in run.stderr) == (0, True)
    assert [sizes_in(tmp_path / f"kept{tag}.json") for tag in (".replaced-1", ".replaced-2", "")] == [
        [9, 10],
        [9],
        [11],
    ]


def test_a_skip_that_shows_only_while_running_goes_beside_the_file(broken, tmp_path, out):
    refusing = "run --impl cpu/std,study/refuses --op sum --size 9 --samples 4"
    document = broken(refusing).document
    timed, skipped = document["benchmarks"]
    document["benchmarks"][1] = timed | {key: skipped[key] for key in ("name", "impl")}
    out.write_text(json.dumps(document))
    run = broken(refusing, "--out", out)
    assert (run.status, read_strictly(out), sizes_in(tmp_path / "kept.failed-1.json")) == (1, document, [9, 9])


def test_a_file_that_appears_during_the_run_stays(start, tmp_path, out):
    process = start(HANGING, "--out", out)
    wait_until(lambda: journalled_rows(out))
    out.write_text("my notes")
    process.send_signal(signal.SIGINT)
    assert (process.wait(), out.read_text(), sizes_in(tmp_path / "kept.failed-1.json")) == (130, "my notes", [9])


def test_a_failing_verdict_replaces_a_pass_but_ctrl_c_does_not(broken, tmp_path, out):
    judge = "judge --impl fatal/hangs --op sum --type f32 --timeout 1 --out"
    broken(judge, out)
    document = read_strictly(out)
    document["context"]["verdicts"][0]["verdict"] = "pass"
    out.write_text(json.dumps(document))
    with subprocess.Popen([BUILD / "sumscan_broken", *judge.split(), out], stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if b"Judging" in line)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), read_strictly(out)) == (130, document)
    assert not read_strictly(tmp_path / "kept.failed-1.json")["context"]["complete"]
    assert (broken(judge, out).status, read_strictly(out)["context"]["verdicts"][0]["verdict"]) == (1, "fail")


def test_nothing_writes_a_file_that_a_run_has_locked(sumscan, start, out):
    start(HANGING, "--out", out)
    wait_until(lambda: journalled_rows(out))
    runs = [sumscan(*command, "--out", out) for command in WRITERS.values()]
    runs += [sumscan(RUN, Path(f"--benchmark_out={out}")), sumscan(JUDGE, "--out", Path(f"{out}.journal"))]
    assert [(run.status, "another run" in run.stderr) for run in runs] == [(2, True)] * 6
    assert (out.exists(), len(journalled_rows(out))) == (False, 1)


def test_the_judge_takes_the_lock_too(sumscan, start, out):
    start("judge --impl fatal/hangs --out", out)
    wait_until(Path(f"{out}.journal").exists)
    run = sumscan(RUN, "--out", out)
    assert (run.status, "another run" in run.stderr) == (2, True)


def test_a_lock_on_the_file_itself_counts(sumscan, out):
    with out.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        run = sumscan(RUN, "--out", out)
    assert (run.status, "locked" in run.stderr, out.read_text()) == (2, True, "")


def test_a_run_stops_if_another_writes_its_journal_where_locks_fail(start, out):
    process = start("run --impl slow/20ms --op sum --size 1..2^20 --samples 4 --out", out)
    wait_until(lambda: journalled_rows(out))
    journal = Path(f"{out}.journal")
    with journal.open("a") as file:
        file.write("\n[]")
    assert (process.wait(), read_strictly(out)["context"]["complete"]) == (1, False)
    assert journal.read_text().endswith("\n[]")


def test_a_link_to_a_new_file_stays_a_link(sumscan, tmp_path, out):
    (tmp_path / "link.json").symlink_to(out.name)
    sumscan(f"{RUN} --size 9 --out", tmp_path / "link.json")
    assert ((tmp_path / "link.json").is_symlink(), sizes_in(out)) == (True, [9])


@each_writer
def test_a_name_that_ends_in_gz_is_gzipped(sumscan, tmp_path, command):
    sumscan(*command, "--out", tmp_path / "a.json.gz")
    assert json.loads(gzip.decompress((tmp_path / "a.json.gz").read_bytes()))["benchmarks"]


def test_a_gzipped_file_is_resumed_reproduced_and_kept(sumscan, tmp_path):
    packed, sweep = tmp_path / "a.json.gz", f"{RUN} --size 9,10 --resume --out"
    sumscan(sweep, packed)
    document = json.loads(gzip.decompress(packed.read_bytes()))
    document["benchmarks"].pop()
    packed.write_bytes(gzip.compress(json.dumps(document).encode()))
    assert sumscan(sweep, packed).status == 0
    resumed = packed.read_bytes()
    rows = json.loads(gzip.decompress(resumed))["benchmarks"]
    assert (rows[:1], len(rows)) == (document["benchmarks"], 2)
    assert sizes_in(sumscan("reproduce", packed).path) == [9, 10]
    sumscan(f"{RUN} --size 11,12 --out", packed)
    assert (tmp_path / "a.replaced-1.json.gz").read_bytes() == resumed


@pytest.mark.parametrize("name", ["report", "report.gz"])
@pytest.mark.parametrize("form", ["json", "csv", "console"])
def test_benchmark_out_follows_the_rule(tmp_path, form, name):
    report, flags = tmp_path / name, f"--benchmark_out={name} --benchmark_out_format={form}"
    sweep = f"--impl cpu/std --op sum --timing call,graph --samples 4 {flags}"
    for command in ("verify", "verify", "run", "run"):
        assert bare(f"{command} {sweep} --size 9,10", cwd=tmp_path).returncode == 0
    before = snapshot(tmp_path)
    assert list(before) == [name]
    assert b"cpu/std/sum/f32/n:10/" in (gzip.decompress if name.endswith(".gz") else bytes)(report.read_bytes())
    for command, status in [("run --size 9", 2), ("verify --size 9,10", 2), ("run --benchmark_list_tests", 0)]:
        done = bare(f"{command} {sweep}", cwd=tmp_path)
        assert (done.returncode, snapshot(tmp_path)) == (status, before)
        assert ("has 2 timed rows" in done.stderr) == (status == 2)


def test_benchmark_out_replaces_no_result_file(sumscan, tmp_path, out):
    sumscan(RUN, "--out", out)
    before = snapshot(tmp_path)
    done = bare(f"{RUN} --benchmark_out={out.name}", cwd=tmp_path)
    assert (done.returncode, snapshot(tmp_path)) == (2, before)


@pytest.mark.parametrize("command", [f"{RUN} --benchmark_out=a.json", f"{JUDGE} --out a.json", f"{JUDGE} --out a.gz"])
def test_a_failed_write_leaves_the_old_file(tmp_path, command):
    bare(command, cwd=tmp_path)
    before = snapshot(tmp_path)
    done = bare(command, cwd=tmp_path, preexec_fn=limit_files)
    assert (done.returncode, "File too large" in done.stderr, snapshot(tmp_path)) == (1, True, before), done.stderr


@pytest.mark.parametrize(
    "command",
    [
        *("--help", "run --help", "--version", "list", "list -v", "list --json", JUDGE, f"{JUDGE} --json --out a.json"),
        *(RUN, f"{RUN} --out -", f"{RUN} --benchmark_list_tests", f"{RUN} --benchmark_format=json --out a.json"),
    ],
)
def test_standard_output_on_a_full_disk_is_a_failure(tmp_path, command):
    with open("/dev/full", "w") as full:
        done = bare(command, cwd=tmp_path, stdout=full)
    assert (done.returncode, "standard output: No space left" in done.stderr) == (1, True), done.stderr


def test_a_report_to_a_full_device_fails_and_the_rows_are_saved(sumscan):
    run = sumscan(f"{RUN} --size 9 --benchmark_out=/dev/full")
    assert (run.status, "No space left" in run.stderr, sizes_in(run.path)) == (1, True, [9])


@pytest.mark.parametrize(("command", "status"), [("list", 0), (f"{RUN} --out -", 1)])
def test_a_reader_may_leave_early_unless_it_is_to_take_the_rows(command, status):
    reader, writer = os.pipe()
    os.close(reader)
    assert bare(command, stdout=writer).returncode == status
    os.close(writer)
