"""PseKRAAC in `protlag ifeature`, the types that it lacks, and the names of its columns."""

from collections import Counter
from itertools import product

import pytest
from support.generate import random_sequence

from protlag.cli import main

PROTEIN = random_sequence(50, 3)


@pytest.fixture
def columns(tmp_path):
    def run(*flags):
        fasta, out = tmp_path / "in.fasta", tmp_path / "out.tsv"
        fasta.write_text(f">a\n{PROTEIN}\n")
        assert main(["ifeature", "--file", str(fasta), "--out", str(out), *flags]) == 0
        names, cells = (line.split("\t")[1:] for line in out.read_text().splitlines())
        return dict(zip(names, map(float, cells), strict=True))

    return run


@pytest.mark.parametrize("model", ["g-gap", "lambda-correlation"])
@pytest.mark.parametrize(("size", "step"), [(1, 2), (2, 0), (2, 3), (3, 1)])
def test_psekraac_counts_tuples_of_groups(columns, model, size, step):
    groups = [int(letter not in "CMFILVWY") for letter in PROTEIN]
    stride, within = (step + 1, 1) if model == "g-gap" else (1, step)
    starts = range(0, len(groups) - (size - 1) * within, stride)
    counts = Counter(tuple(groups[start + i * within] for i in range(size)) for start in starts)
    flags = f"--type type1 --raactype 2 --subtype {model} --ktuple {size} --gap_lambda {step}"
    found = columns(*flags.split())
    assert list(found.values()) == [counts[word] for word in product((0, 1), repeat=size)]


@pytest.mark.parametrize(
    ("kind", "cause"),
    [("PSSM", "another program"), ("TA", "another program"), ("KNNpeptide", "trained on labels")],
)
def test_a_lacking_type_says_why(kind, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["ifeature", "--file", "in.fasta", "--type", kind, "--path", "predicted"])
    assert f"{cause}, and protlag lacks it" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("GAAC", "alphatic postivecharge"),
        ("GTPC", "alphaticr.aromatic.postivecharger negativecharger.uncharger.aromatic"),
        ("CKSAAGP", "alphaticr.alphaticr.gap0 uncharger.postivecharger.gap5"),
        ("AAINDEX", "SeqPos.1.NAKH900110 SeqPos.50.YUTK870104"),
    ],
)
def test_names_that_users_of_ifeature_list_as_selected_features(columns, kind, names):
    assert set(names.split()) <= columns("--type", kind).keys()
