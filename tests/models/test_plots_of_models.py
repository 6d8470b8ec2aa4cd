from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("matplotlib")

from matplotlib.figure import Figure
from support.generate import RESIDUES
from support.recorded import EXAMPLES

import protlag
from protlag import plot
from protlag.cli import main

PROTEINS = protlag.read_sequences(EXAMPLES / "proteins.fasta")


def test_shares_stand_at_their_positions():
    (axes,) = plot.shares([1, -2, 6, 0, 2], "MKVLA", start=2, smooth=3).axes
    assert [bar.get_height() for bar in axes.patches] == [-2, 6, 0, 2]
    assert [bar.get_center()[0] for bar in axes.patches] == pytest.approx([2, 3, 4, 5])
    assert axes.lines[0].get_ydata() == pytest.approx([5 / 3, 4 / 3, 8 / 3, 1])
    assert [text.get_text() for text in axes.texts] == ["V3", "K2", "A5"]
    (axes,) = plot.shares(np.arange(900)).axes
    assert axes.collections[0].get_segments()[-1].tolist() == [[900, 0], [900, 899]]


def test_a_scan_shows_changes_by_position_and_new_residue():
    scan = protlag.mutants({"p": "MKVL"}, ["K2A", "WT", "L4Y"])
    axes = plot.mutants([5, 2, 1], scan).axes[0]
    expected = np.full((20, 3), np.nan)
    for letter, column, change in (("A", 0, 3), ("K", 0, 0), ("Y", 2, -1), ("L", 2, 0)):
        expected[RESIDUES.index(letter), column] = change
    np.testing.assert_array_equal(axes.images[0].get_array().filled(np.nan), expected)
    assert axes.images[0].get_extent()[:2] == [1.5, 4.5]
    assert axes.collections[0].get_offsets().tolist() == [[2, 8], [4, 9]]


def test_a_long_scan_averages_what_it_has():
    figure = plot.mutants([1, 3, 7], ["A1C", "A2C", "A2000C"])
    assert figure.axes[0].images[0].get_array().compressed().tolist() == [2, 7]
    figure.savefig(BytesIO())


def test_the_weights_of_both_halves_fill_one_map():
    columns = [
        name for d in (protlag.AAC(), protlag.PSSMSDT(2), protlag.PSSMDDT(2)) for name in d.columns
    ]
    figure = plot.pssm_dt_weights([np.arange(820)], columns)
    cells = figure.axes[1].images[0].get_array()
    assert cells.count() == 400
    assert cells[1, 1] == columns.index("pssm_sdt.R.R.lag2")
    assert cells[0, 2] == columns.index("pssm_ddt.A.N.lag2")


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot.shares([np.ones(2), np.ones(3)]), "2 records: choose one"),
        (lambda: plot.shares([1, 2], "MKV"), "each of 3 residues"),
        (lambda: plot.shares([np.nan]), "no share is defined"),
        (lambda: plot.shares([1, 2], smooth=2), "must be odd"),
        (lambda: plot.mutants([1], ["A1C:D2E"]), "takes single substitutions"),
        (
            lambda: plot.mutants(np.ones(38), protlag.mutants({"a": "M", "b": "K"})),
            "second protein",
        ),
        (lambda: plot.mutants([1, 2], ["A1C", "A1C"]), "repeated"),
        (lambda: plot.mutants([1], ["WT"]), "no substitution"),
        (lambda: plot.pssm_dt_weights([1], ["aac.A"]), "no columns such as"),
    ],
)
def test_refusals(draw, message):
    with pytest.raises(protlag.ProtlagError, match=message):
        draw()


@pytest.fixture
def draw(tmp_path, monkeypatch):
    """Run a plot command, and return its first axes."""
    monkeypatch.chdir(tmp_path)
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.append(figure))
    Path("in.fasta").write_text(">a\nMKV\n>=b\nACDE\n")

    def run(line):
        return main(["plot", *line.split(), "-o", "out.png"]) or drawn.pop().axes[0]

    return run


def test_the_command_draws_a_table_of_shares(draw, capsys):
    np.save("w.npy", np.arange(20))
    assert not main(["explain", "in.fasta", "-d", "aac", "--weights", "w.npy", "-o", "s.csv.gz"])
    bars = draw("shares s.csv.gz --id =b").patches
    assert [bar.get_height() for bar in bars] == [0, 0.25, 0.5, 0.75]
    for flags, message in (("", "as in --id a"), ("--id c", "no record has the id 'c'")):
        assert draw(f"shares s.csv.gz {flags}") == 1
        assert message in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["linear", "forest"])
def test_the_command_scores_mutants_and_draws_weights(kind, draw):
    joblib = pytest.importorskip("joblib")
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline

    last = RidgeClassifier() if kind == "linear" else RandomForestClassifier(5, random_state=0)
    model = make_pipeline(protlag.sklearn.Encoder("aac"), last).fit(PROTEINS, ["x", "y"] * 4)
    joblib.dump(model, "model.joblib")
    (image,) = draw("mutants in.fasta --id a --model model.joblib --target x").images
    texts = ["MKV", *(f"M{letter}V" for letter in RESIDUES)]
    scores = (
        -model.decision_function(texts) if kind == "linear" else model.predict_proba(texts)[:, 0]
    )
    np.testing.assert_allclose(image.get_array()[:, 1], scores[1:] - scores[0], atol=1e-14)
    if kind == "linear":
        widths = [bar.get_width() for bar in draw("weights model.joblib").patches]
        assert widths == sorted(last.coef_.ravel(), key=abs)
