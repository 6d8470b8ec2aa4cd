import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import formulas, generate
from support.generate import RESIDUES, random_sequence
from support.recorded import assert_close, sequence_case

from protlag import AAC, AmphiphilicPseAAC, DistancePseAAC, ParameterError, PseAAC
from protlag.tables import read_numbers

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

BUILTIN = read_numbers("protein_scales")
MODES = [(PseAAC, formulas.parallel_terms), (AmphiphilicPseAAC, formulas.series_terms)]
lags, weights = st.integers(0, 40), st.sampled_from([0, 0.05, 0.7])
shorts = st.sampled_from([("nan", formulas.NAN), ("zero", 0.0)])


def by_formula(terms, sequence, lag, weight, scales, missing=formulas.NAN):
    taus = terms(sequence, lag, [formulas.standardized(scale) for scale in scales], missing)
    return formulas.pseudo(formulas.frequencies(sequence, missing=missing), taus, weight)


@given(generate.sequences())
def test_aac(backend, sequences):
    assert_close(AAC()(sequences, backend=backend), list(map(formulas.frequencies, sequences)))


@pytest.mark.parametrize(("descriptor", "terms"), MODES)
@given(generate.sequences(), lags, weights, generate.scales(), shorts)
def test_equals_the_formula(backend, descriptor, terms, sequences, lag, weight, scales, short):
    found = descriptor(lag, weight, scales)(sequences, backend=backend, short=short[0])
    assert_close(found, [by_formula(terms, s, lag, weight, scales, short[1]) for s in sequences])


@given(generate.sequences(), lags, weights, st.integers(0, 100))
def test_distance_mode_equals_the_formula(backend, sequences, lag, weight, seed):
    matrix = np.random.default_rng(seed).random((20, 20)).tolist()
    for sequence, found in zip(
        sequences, DistancePseAAC(lag, weight, matrix)(sequences, backend=backend), strict=True
    ):
        squares = [formulas.squared_distances(sequence, k, matrix) for k in range(1, lag + 1)]
        taus = list(map(formulas.mean_or, squares))
        assert_close(found, formulas.pseudo(formulas.frequencies(sequence), taus, weight))


@pytest.mark.parametrize(("descriptor", "terms"), MODES)
@pytest.mark.parametrize(
    "sequence",
    [
        random_sequence(31),
        "W" * 200,
        "M" + "A" * 999,
        "X" * 5 + random_sequence(70) + "X",
        "AX" * 40,
    ],
    ids=["lag + 1", "homopolymer", "nearly", "masked ends", "no pair at odd lags"],
)
def test_edges_on_all_six_scales(backend, descriptor, terms, sequence):
    names = ["hydrophobicity", "hydrophilicity", "mass", "pK1", "pK2", "pI"]
    expected = by_formula(terms, sequence, 30, 0.05, [BUILTIN[name] for name in names])
    assert_close(descriptor(properties=names)(sequence, backend=backend), expected)


@pytest.mark.parametrize("extreme", [127, 128, 255, 8191, 8192, 1e9 / 7])
def test_a_million_extreme_values_do_not_overflow(backend, extreme):
    scale = [0, extreme] + [1] * 18
    z = formulas.standardized(scale)
    odd, even = (z["A"] - z["C"]) ** 2, 0
    found = PseAAC(4, 0.05, scale)("AC" * 500_000, backend=backend)
    assert_close(found, formulas.pseudo([0.5, 0.5] + [0] * 18, [odd, even, odd, even], 0.05))


def test_a_homopolymer_has_exactly_no_lag_terms(backend):
    scale = np.random.default_rng(0).random(20)
    assert not PseAAC(properties=["mass", scale])("K" * 77, backend=backend)[20:].any()


@pytest.mark.parametrize("tool", ["iFeature", "protr"])
@pytest.mark.parametrize(("name", "descriptor"), [("paac", PseAAC), ("apaac", AmphiphilicPseAAC)])
def test_equals_recorded_output(backend, tool, name, descriptor):
    case = sequence_case(tool, name)
    found, expected = descriptor()(case["sequences"], backend=backend), np.array(case["values"])
    assert_close(found[:, 20:], expected[:, 20:])
    # These tools put counts where the definition has frequencies.
    order = [RESIDUES.index(column[-1]) for column in case["columns"][:20]]
    lengths = np.array([[len(sequence)] for sequence in case["sequences"]])
    assert_close(found[:, order] * lengths, expected[:, :20])


def test_columns():
    assert PseAAC().columns[::49] == ["pseaac.A", "pseaac.lag30"]
    assert AmphiphilicPseAAC(lag=2).columns[20:23] == [
        "apseaac.hydrophobicity.lag1",
        "apseaac.hydrophilicity.lag1",
        "apseaac.hydrophobicity.lag2",
    ]


def test_asparagine_has_its_own_constants():
    from aaindex import aaindex1

    for name, source in [("pK1", "FASG760105"), ("pK2", "FASG760104"), ("pI", "ZIMJ680104")]:
        assert BUILTIN[name][RESIDUES.index("N")] == aaindex1[source]["values"]["N"]


def test_every_spelling_of_a_scale_gives_the_same_values():
    pd = pytest.importorskip("pandas")
    values = BUILTIN["hydrophilicity"]
    by_letter = dict(reversed(list(zip(RESIDUES, values, strict=True))))
    frame = pd.DataFrame({"mine": by_letter})
    spellings = [
        *("HOPT810101", ["hopt810101"], "Hydrophilicity", values, [values], np.array([values])),
        *(by_letter, [by_letter], {"mine": values}, {"mine": by_letter}),
        *(pd.Series(by_letter), pd.Series(values), frame, frame.T),
    ]
    expected = PseAAC(properties="hydrophilicity")(random_sequence(80))
    for spelling in spellings:
        assert_close(PseAAC(properties=spelling)(random_sequence(80)), expected, 0)


def test_every_spelling_of_a_matrix_gives_the_same_values():
    pd = pytest.importorskip("pandas")
    rows = read_numbers("schneider-wrede")
    nested = {a: dict(zip(RESIDUES, row, strict=True)) for a, row in rows.items()}
    by_pair = {a + b: nested[a][b] for a in RESIDUES for b in RESIDUES}
    frame = pd.DataFrame(nested).T.iloc[::-1, ::-1]
    expected = DistancePseAAC()(random_sequence(80))
    for spelling in [rows, nested, by_pair, frame, np.array(list(rows.values()))]:
        assert_close(DistancePseAAC(matrix=spelling)(random_sequence(80)), expected, 0)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"lag": -1}, "lag must be a whole number from 0"),
        ({"lag": 2.5}, "lag must be a whole number"),
        ({"lag": 10**9}, "to 10,000"),
        ({"weight": float("nan")}, "weight must be"),
        ({"properties": []}, "at least one"),
        ({"properties": "colour"}, "no scale is called 'colour'"),
        ({"properties": "AVBF000101"}, "AVBF000101 has missing values, for P"),
        ({"properties": [1.0] * 20}, "constant"),
        ({"properties": [1, 2, 3]}, "needs 20 numbers"),
        ({"properties": {"mass", "pI"}}, "fixed order"),
        ({"properties": ["mass", "mass"]}, "twice"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises(ParameterError, match=message):
        PseAAC(**parameters)
