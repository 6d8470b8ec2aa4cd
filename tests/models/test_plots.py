from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("matplotlib")

import matplotlib
from matplotlib.figure import Figure
from support.generate import RESIDUES, random_profile
from support.recorded import EXAMPLES

import protlag
from protlag import PSSMDT, PSSMSDT, AmphiphilicPseAAC, PseAAC, plot
from protlag.cli import main

PROTEINS = protlag.read_sequences(EXAMPLES / "proteins.fasta")
PROFILES = protlag.read_profiles(EXAMPLES / "pssm")
LABELS = np.arange(8) % 2


def images(figure):
    return [image for axes in figure.axes for image in axes.images]


def test_each_lag_is_a_map_with_the_earlier_position_down():
    scores = PROFILES[0]
    figure = plot.pssm_dt(scores, PSSMDT(lag=2))
    for lag, image in zip((1, 2), images(figure), strict=True):
        expected = scores[:-lag].T @ scores[lag:] / (len(scores) - lag)
        np.testing.assert_allclose(image.get_array(), expected)
        assert image.norm(0) == 0.5
        assert (image.axes.get_ylabel(), image.axes.get_title()) == (
            "amino acid at j",
            f"lag {lag}",
        )


@pytest.mark.parametrize(("groups", "sign"), [(None, 1), ((0, 1), -1)])
def test_the_difference_between_groups(groups, sign):
    features = protlag.encode(PROFILES, PseAAC(), PSSMSDT(lag=1))
    image, spread = images(plot.pssm_dt(features, labels=LABELS, groups=groups))
    values = PSSMSDT(lag=1)(PROFILES)
    expected = sign * (values[1::2].mean(axis=0) - values[::2].mean(axis=0))
    np.testing.assert_allclose(image.get_array().diagonal(), expected)
    assert image.get_array().count() == 20
    variances = [values[first::2].var(axis=0, ddof=1) for first in (0, 1)]
    np.testing.assert_allclose(spread.get_array().diagonal(), np.mean(variances, axis=0) ** 0.5)


@pytest.mark.parametrize(
    "labels", [("0", "1"), ("-1", "+1"), ("-", "+"), ("9", "10"), ("negative", "Positive")]
)
def test_the_label_that_sorts_first_is_subtracted(labels):
    figure = plot.pssm_dt(PROFILES[:2], PSSMSDT(1), labels=labels)
    assert figure.get_suptitle() == f"{labels[1]} (n = 1) minus {labels[0]} (n = 1)"
    assert len(images(figure)) == 1  # one record has no spread


def test_whiskers_and_bands_reach_one_deviation():
    texts, descriptor = ["AACD", "AAAD", "AAAA"], PseAAC(2)
    bars, lines = plot.pseaac(texts, descriptor).axes
    np.testing.assert_allclose(
        bars.collections[0].get_segments()[0], [[0, 0.5], [0, 1]], atol=1e-15
    )
    terms = [plot.pseaac(text, descriptor).axes[1].lines[0].get_ydata()[0] for text in texts[:2]]
    _, lines = plot.pseaac(texts[:2], descriptor).axes
    corners = lines.collections[0].get_paths()[0].vertices
    reach = np.ptp(corners[corners[:, 0] == 1, 1]) / 2
    assert reach == pytest.approx(np.std(terms, ddof=1))


def test_pseaac_shows_frequencies_and_weighted_correlations():
    text = "AAAG" * 5
    bars, lines = plot.pseaac(text, PseAAC(4, 0.5, properties=["mass"])).axes
    heights = [bar.get_height() for bar in bars.patches]
    np.testing.assert_allclose(heights, [text.count(a) / 20 for a in RESIDUES])
    taus = lines.lines[0].get_ydata()
    unlike = [np.mean([a != b for a, b in zip(text, text[g:], strict=False)]) for g in (1, 2, 3, 4)]
    np.testing.assert_allclose(taus / taus[0], np.divide(unlike, unlike[0]), atol=1e-12)


PEPTIDES = ["KKKKL", "KKKLL", "KLLLLLLLLW", "KLLL", "KKKKKLLLLW", ""]
KINDS = ["b", "b", "b", "a", "a", "a"]


def assert_shows_every_peptide(figure):
    bars, lines = figure.axes
    groups = (PEPTIDES[:3], PEPTIDES[3:5])
    expected = [np.mean([p.count(a) / len(p) for p in group]) for group in groups for a in RESIDUES]
    np.testing.assert_allclose([bar.get_height() for bar in bars.patches], expected)
    assert [text.get_text() for text in bars.get_legend().texts] == [" b (n = 3)", " a (n = 2)"]
    assert lines.get_title().endswith("defined for 1 of 3 and 1 of 2")
    (alone,) = plot.pseaac(PEPTIDES[2], PseAAC(6)).axes[1].lines
    np.testing.assert_allclose(lines.lines[0].get_ydata(), alone.get_ydata())


@pytest.mark.filterwarnings("ignore:.*too short")
def test_composition_is_of_all_records():
    assert_shows_every_peptide(plot.pseaac(iter(PEPTIDES), PseAAC(6), labels=KINDS))
    features = protlag.encode(PEPTIDES, PseAAC(6), "aac")
    assert_shows_every_peptide(plot.pseaac(features, labels=KINDS))
    np.nan_to_num(features.values, copy=False, nan=-1)
    assert_shows_every_peptide(plot.pseaac(features, labels=KINDS))
    with pytest.raises(protlag.InputError, match=r"undefined for 4 of 6.*with aac as well"):
        plot.pseaac(protlag.encode(PEPTIDES, PseAAC(6)))
    bars, lines = plot.pseaac("KKKL").axes
    assert bars.patches[RESIDUES.index("K")].get_height() == 0.75
    assert lines.get_title().endswith("defined for 0 of 1")


def test_the_command_draws_every_peptide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drawn = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.append(figure))
    rows = [f"p{n},{text},{KINDS[n]}\n" for n, text in enumerate(PEPTIDES[:5])]
    Path("in.csv").write_text("".join(["id,sequence,y\n", *rows]))
    assert not main(["plot", "pseaac:lag=6", "in.csv", "--label", "y", "-o", "out.svg"])
    assert_shows_every_peptide(*drawn)


@pytest.mark.parametrize(
    "arguments",
    [
        ["pseaac", "in.svg"],
        ["pseaac", "."],
        ["pseaac", "-"],
        ["features", "in.svg"],
        ["profile", str(EXAMPLES / "pssm"), "--sequences", "in.svg"],
    ],
)
def test_a_picture_does_not_replace_an_input(arguments, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("in.svg").write_text(text := f">p\n{PROTEINS[0]}\n")
    with open("in.svg") as redirected:
        monkeypatch.setattr("sys.stdin", redirected)
        assert main(["plot", *arguments, "-o", "in.svg"])
    assert "in.svg is also an input" in capsys.readouterr().err
    assert Path("in.svg").read_text() == text


def test_a_profile_is_drawn_by_position():
    (image,) = images(plot.profile(PROFILES[:1], start=11, end=30))
    assert np.array_equal(image.get_array(), PROFILES[0][10:30].T)
    assert image.get_extent()[:2] == [10.5, 30.5]
    (image,) = images(plot.profile(scores := random_profile(3000)))
    np.testing.assert_allclose(image.get_array(), scores.reshape(-1, 3, 20).mean(axis=1).T)


def test_the_heaviest_weights_are_on_top():
    (axes,) = plot.weights([[1, -3, 2]], "abc", top=2).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["c", "b"]
    assert [bar.get_width() for bar in axes.patches] == [2, -3]


def test_users_text_stays_text():
    odd = r"_$\nothing{$"
    labels = [odd, "b"] * 4
    scale = {odd: dict(zip(RESIDUES, range(20), strict=True))}
    for figure in (
        plot.pseaac(PROTEINS, AmphiphilicPseAAC(2, properties=scale), labels=labels),
        plot.pssm_dt(PROFILES, PSSMDT(1), labels=labels),
        plot.profile({odd: PROFILES[0]}),
        plot.weights([1], [odd], label=odd, title=odd),
    ):
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            figure.savefig(svg := BytesIO(), format="svg")
        assert odd in svg.getvalue().decode()


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot.profile(PROFILES), "8 profiles: choose one"),
        (lambda: plot.profile(PROFILES[0], end=9999), "end must be"),
        (lambda: plot.pseaac(PROTEINS, labels=range(8)), "must name two of the labels"),
        (lambda: plot.pseaac(PROTEINS, labels=[0, 1]), "8 records, but 2 labels"),
        (lambda: plot.pseaac(PROTEINS, groups="ab"), "have no labels"),
        (lambda: plot.pseaac(PROTEINS, "aac"), "no columns such as"),
        (lambda: plot.pssm_dt(PROTEINS), "expected a profile"),
        (lambda: plot.pssm_dt(PROFILES, PSSMDT(37)), "37 lags do not fit"),
        (lambda: plot.weights([1, 2], "abc"), "each of 3 columns"),
    ],
)
def test_refusals(draw, message):
    with pytest.raises(protlag.ProtlagError, match=message):
        draw()
