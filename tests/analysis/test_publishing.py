"""scripts/publish-results, with stand-ins for the programs and the GPU."""

import os
import subprocess

import pytest
from conftest import ROOT

PROGRAM = """#!/usr/bin/env bash
[[ " $* " != *" --version "* ]] || { echo "sumscan 0.1.0 (commit ${COMMIT:-abc123}, CUDA 13.0, CUB %s)" && exit; }
out=${@: -1}
gzip -dc "$out" 2>/dev/null | grep -q true && exit
echo "${out##*/}" >>"$LOG"
[ "${out##*/}" = "${STOP_AT:-}" ] && complete=false || complete=true
echo "\\"complete\\": $complete" | gzip >"$out"
"""
STAND_INS = {
    "build/sumscan": PROGRAM % "3.0.1",
    "build/sumscan_broken": PROGRAM % "3.0.1",
    "newest/sumscan": PROGRAM % "3.6.0",
    "bin/python": PROGRAM % "3.6.0",
    "bin/nvidia-smi": '#!/bin/sh\necho "${GPU:-NVIDIA H200}"',
}
OLD = ["cccl/speed-3.5.0.json", "figures/shape.png", "full.json"]


@pytest.fixture
def publish(tmp_path):
    for name, text in (STAND_INS | {f"h200/{name}": "old" for name in OLD}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    folder, log = tmp_path / "h200", tmp_path / "log"
    paths = {"SUMSCAN_BUILD": "build", "SUMSCAN_NEWEST_BUILD": "newest", "PYTHON": "bin/python", "LOG": "log"}
    environment = os.environ | {key: str(tmp_path / path) for key, path in paths.items()}
    environment["PATH"] = f"{tmp_path}/bin:{environment['PATH']}"

    def run(**variables):
        """Gives the process, the files that it measured, and those that are then published."""
        log.write_text("")
        command = [ROOT / "scripts/publish-results", folder]
        done = subprocess.run(command, env=environment | variables, capture_output=True, text=True, check=False)
        return done, log.read_text().split(), sorted(str(path.relative_to(folder)) for path in folder.rglob("*.*"))

    return run


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"COMMIT": "abc123 with changes"}, "Commit everything"),
        ({"GPU": "NVIDIA H100 80GB HBM3"}, "has: NVIDIA H100"),
        ({"GPU": "NVIDIA H200\nNVIDIA T400"}, "T400"),
    ],
)
def test_other_code_or_hardware_is_refused(publish, variables, cause):
    done, measured, published = publish(**variables)
    assert (done.returncode, cause in done.stderr, measured, published) == (2, True, [], OLD)


def test_it_resumes_and_replaces_the_folder_only_at_the_end(publish):
    done, first, published = publish(STOP_AT="layouts.json.gz")
    assert (done.returncode, first[0], first[-1], published) == (2, "speed-3.0.1.json.gz", "layouts.json.gz", OLD)
    done, second, published = publish()
    assert (done.returncode, set(first) & set(second)) == (0, {"layouts.json.gz"}), done.stderr
    assert set(published) & set(OLD) == {"figures/shape.png"}
    assert {"full.json.gz", "cccl/speed-3.0.1.json.gz", "cccl/forms-3.6.0.json.gz", "repeats/5.json.gz"} < set(
        published
    )
    assert "ladder.json.gz" not in published  # The manual shows only the H100's.
