import csv
import gzip
from pathlib import Path

import numpy as np
import pytest
from support.generate import RESIDUES, random_sequence
from support.recorded import EXAMPLES, ROOT

import protlag
from protlag.cli import main

NAMED = [f"aac.{letter},{number}" for number, letter in enumerate(RESIDUES)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.fasta").write_text(">a,1\nACDX\n>empty\n\n>b\nE\n")


def explain(line):
    return main(["explain", *line.split()])


@pytest.mark.parametrize(
    ("lines", "intercept"),
    [
        (map(str, range(20)), 0),
        (["weight", *map(str, range(20))], 0),
        ([",0", *NAMED[::-1]], 0),
        (['"","x"', '"(Intercept)",4', *NAMED], 4),
    ],
)
def test_the_table(lines, intercept, capsys):
    Path("w.csv").write_text("\n".join(lines))
    assert not explain("in.fasta -d aac --weights w.csv --output-format csv")
    heading, *rows = csv.reader(capsys.readouterr().out.splitlines())
    assert heading == ["id", "position", "residue", "share"]
    places = [["a,1", str(n), letter] for n, letter in enumerate("ACDX", 1)] + [["b", "1", "E"]]
    assert [row[:3] for row in rows] == places
    expected = [*(np.array([0, 1 / 3, 2 / 3, 0]) + intercept / 4), 3 + intercept]
    assert [float(row[3]) for row in rows] == pytest.approx(expected)


def test_many_pieces_follow_a_recipe():
    texts = [random_sequence(length, length) for length in (3000, 5, 900)] * 40
    Path("many.fasta").write_text("".join(f">p{n}\n{text}\n" for n, text in enumerate(texts)))
    assert not main(["encode", "many.fasta", "-d", "qso", "--short", "skip", "-o", "x.npy"])
    np.save("w.npy", weights := np.linspace(-1, 1, 50))
    assert not explain("many.fasta --recipe x.npy --weights w.npy -t 2 -o out.tsv.gz")
    with gzip.open("out.tsv.gz", "rt") as file:
        _, *rows = map(str.split, file)
    kept = [text for text in texts if len(text) > 5]
    assert "".join(row[2] for row in rows) == "".join(kept)
    assert rows[-1][:2] == ["p119", "900"]
    expected = np.concatenate(protlag.explain("qso", kept, weights))
    assert [float(row[3]) for row in rows] == expected.tolist()


def test_a_saved_model(capsys):
    joblib = pytest.importorskip("joblib")
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline

    profiles = protlag.read_profiles(EXAMPLES / "pssm")
    model = make_pipeline(protlag.sklearn.Encoder("pssm-dt"), RidgeClassifier())
    joblib.dump(model.fit(profiles, np.arange(8) % 3), "model.joblib")
    assert not main(["explain", str(EXAMPLES / "pssm"), "--model", "model.joblib", "--target", "2"])
    totals = dict.fromkeys(profiles.ids, 0)
    for name, _, _, share in map(str.split, capsys.readouterr().out.splitlines()[1:]):
        totals[name] += float(share)
    assert list(totals.values()) == pytest.approx(model.decision_function(profiles)[:, 2], 1e-10)
    assert explain("in.fasta --model in.fasta") == 1
    assert "not a model that joblib can load" in capsys.readouterr().err


def test_a_consensus_does_not_pass_for_the_protein(capsys):
    np.save("w.npy", np.ones(2000))
    assert not main(["explain", str(ROOT / "tests/io/samples/three.tsv"), "--weights", "w.npy"])
    out, err = capsys.readouterr()
    assert {line.split("\t")[2] for line in out.splitlines()[1:]} == {"X"}
    assert "--sequences gives them" in err


@pytest.mark.parametrize(
    ("lines", "flags", "message"),
    [
        (NAMED[1:], "", "1 of 20 columns have no weight, such as aac.A"),
        ([*NAMED, NAMED[0]], "", "line 21: 'aac.A' is repeated"),
        ([*NAMED, "aac.B,1"], "", "line 21: 'aac.B' is no column"),
        ([*NAMED[:19], "aac.Y,NA"], "", "line 20: every row must hold a weight"),
        (["1"] * 21, "", "each of 20 columns"),
        ([], "", "the file is empty"),
        (NAMED, "-o w.csv", "w.csv is also an input"),
        (NAMED, "-o out.npy", "written as .csv or .tsv"),
        (NAMED, "--target 1", "--target with --model"),
        (NAMED, "--unknown error", "in.fasta, record 'a,1': 'X' at position 4"),
        (NAMED, "-d moran", "(moran) cannot be explained"),
    ],
)
def test_refusals(lines, flags, message, capsys):
    Path("w.csv").write_text("\n".join(lines))
    assert explain(f"in.fasta -d aac --weights w.csv {flags}")
    out, err = capsys.readouterr()
    assert message in err
    assert not out
