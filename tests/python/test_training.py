"""The examples in examples/training at small sizes, and exact sums over real processes."""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from conftest import ROOT
from python_program import needs_gpu_and

torch = pytest.importorskip("torch")
EXAMPLES = ROOT / "examples/training"


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=needs_gpu_and("torch"))])
def device(request, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    if request.param == "cpu":
        pytest.importorskip("emulated_launcher").install(monkeypatch)
    return request.param


def test_the_graph_network_learns_as_pytorchs_does_and_repeats_its_bits(device, capsys):
    example = import_module("graph_network")
    example.main(example.make_graph(200, 3000, 8, device), 12)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith("the same bits the second time")
    ours, *theirs = ([float(loss) for loss in re.search(r"loss (\S+) to (\S+),", line).groups()] for line in lines)
    assert ours[1] < 0.9 * ours[0]
    assert theirs == [pytest.approx(ours, abs=2e-3)] * 2


def test_the_gated_model_follows_its_twin_under_torch_compile(device):
    backend = "inductor" if device == "cuda" else "aot_eager"
    ours, twin = import_module("gated_recurrence").main(device, batch=2, length=50, width=16, steps=20, backend=backend)
    assert ours[-1] < 0.8 * ours[0]
    assert ours == pytest.approx(twin, abs=1e-4)


# Gloo adds tensors of either device, and the processes share one GPU if there is one.
PREAMBLE = """
import sys, pytest, torch, sumscan, exact_all_reduce as example
if sys.argv[1] == "cpu":
    import emulated_launcher
    emulated_launcher.install(pytest.MonkeyPatch())
"""

# Groups of 1, 2, 3 and 8 processes each share the same data, unevenly and with empty shards.
IN_GROUPS = """
import torch.distributed as dist
dist.init_process_group("gloo")
random = torch.Generator().manual_seed(1)
x = torch.randn(5000, generator=random) * 2.0 ** torch.randint(-100, 100, (5000,), generator=random)
x = torch.cat([x, torch.tensor([0.1]), -x]).to(sys.argv[1])
for cuts in ([], [0], [1, 7000], [0, 3, 3, 100, 5000, 5001, 10001]):
    group = dist.new_group(list(range(len(cuts) + 1)))
    if dist.get_rank() <= len(cuts):
        state = sumscan.exact_state(x.tensor_split(cuts)[dist.get_rank()])
        dist.all_reduce(state, group=group)
        assert torch.equal(state, sumscan.exact_state(x))
        assert sumscan.exact_result(state, torch.float32) == x[5000]
        if dist.get_rank() == len(cuts):
            print(f"right with {len(cuts) + 1}", flush=True)
dist.destroy_process_group()
"""


def torchrun(processes, script, device, folder):
    (folder / "script.py").write_text(PREAMBLE + script)
    path = os.pathsep.join(
        map(str, [EXAMPLES, ROOT / "tests", Path(__file__).parent, os.environ.get("PYTHONPATH", "")])
    )
    launcher = [
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        f"--nproc-per-node={processes}",
    ]
    environment = os.environ | {"PYTHONPATH": path, "GLOO_SOCKET_IFNAME": "lo"}
    return subprocess.check_output(
        [sys.executable, *launcher, "script.py", device], cwd=folder, env=environment, text=True, timeout=300
    )


def test_any_number_of_processes_gives_the_same_bits(device, tmp_path):
    assert sorted(re.findall(r"right with (\d)", torchrun(8, IN_GROUPS, device, tmp_path))) == ["1", "2", "3", "8"]


def test_the_example_runs_under_torchrun(device, tmp_path):
    printed = [torchrun(count, "example.main('gloo', sys.argv[1], 9001)", device, tmp_path) for count in (1, 2)]
    (first, second) = (re.search(r"exact (\S+),", text)[1] for text in printed)
    assert first == second
