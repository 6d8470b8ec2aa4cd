"""Damaged input gives records or a ProtlagError, and never another exception."""

import random
import runpy
from pathlib import Path

import numpy as np
import pytest
from support.input_files import EXAMPLES, sample

from protlag import ProtlagError, read_profiles, read_sequences

DRIVER = Path(__file__).parents[2] / "ci" / "fuzz.py"
NAMES = ["fragment.pssm", "fragment.asn.gz", "three.tsv", "A.hhm", "A.hmm", "A.a3m", "A.sto.gz"]
SEEDS = {name: sample(name) for name in NAMES}
SEEDS["a.fasta"] = (EXAMPLES / "proteins.fasta").read_bytes()
SEEDS["a.csv"] = b'id,sequence,label\np1,"MKVLA",1\np2,GHW,0\n'


@pytest.fixture(scope="module")
def fuzz():
    if not DRIVER.exists():
        pytest.skip("needs ci/fuzz.py")
    return runpy.run_path(DRIVER)


@pytest.mark.parametrize(
    "scanner", ["fasta", "cells", "profiles", "render", "rows", "numbers", "letters"]
)
def test_scanners_keep_their_rules(fuzz, scanner):
    (check, seeds), generator = fuzz["list_targets"]()[scanner], random.Random(0)
    for _ in range(3000):
        check(fuzz["mutate"](generator.choice(seeds), generator))


@pytest.mark.filterwarnings("ignore::protlag.DataWarning")
@pytest.mark.parametrize("name", SEEDS)
def test_readers_refuse_or_give_sound_batches(fuzz, write, name):
    generator = random.Random(0)
    for _ in range(200):
        try:
            path = write(name, fuzz["mutate"](SEEDS[name], generator))
            read = read_profiles if name in NAMES else read_sequences
            batch = read(path, on_error=generator.choice(["error", "skip"]))
        except ProtlagError:
            continue
        assert batch.offsets[-1] == len(batch.letters)
        if hasattr(batch, "scores"):
            assert batch.scores.shape == (len(batch.letters), 20)
            assert np.isfinite(batch.scores).all()
