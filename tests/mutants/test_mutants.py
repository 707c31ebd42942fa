"""The emulated judge against a seeded sample of the mutants."""

import random

import pytest
from judge_mutants import reviews, verdict_on
from mutation import RULES, mutants

EVERY = mutants()


def test_every_reviewed_survivor_is_still_a_mutant():
    assert reviews().keys() <= {(mutant.file, mutant.code) for mutant in EVERY}


@pytest.mark.slow
@pytest.mark.parametrize("kind", [kind for kind in RULES if "32 bits" not in kind])
def test_a_wrong_mutant_is_caught(emulator, tmp_path, kind):
    known = reviews()
    wrong = [mutant for mutant in EVERY if mutant.kind == kind and (mutant.file, mutant.code) not in known]
    mutant = random.Random(1).choice(wrong)
    assert verdict_on(mutant, 1, str(tmp_path))["verdict"] == "fail", (mutant.file, mutant.code)
