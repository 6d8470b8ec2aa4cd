"""Physicochemical, ScaleMeans and HydrophobicMoment, against plain loops and three other tools."""

import cmath
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.generate import RESIDUES, random_sequence
from support.recorded import assert_close, sequence_case

import protlag
from protlag import HydrophobicMoment, ParameterError, Physicochemical, ScaleMeans

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

EMBOSS_BASES = {"first": 8.6, "K": 10.8, "R": 12.5, "H": 6.5}
EMBOSS_ACIDS = {"last": 3.6, "D": 3.9, "E": 4.1, "C": 8.5, "Y": 10.1}
OWN_SCALE = {letter: math.sin(number) for number, letter in enumerate(RESIDUES)}
TEXTS = st.lists(st.text(RESIDUES, min_size=1, max_size=60), min_size=1, max_size=5)


def by_name(descriptor, texts, **options):
    rows = descriptor(texts, alphabet="protein", **options)
    return dict(zip(descriptor.labels(), rows.T, strict=True))


def recorded_columns(tool, name):
    case = sequence_case(tool, name)
    return case["sequences"], dict(zip(case["columns"], np.array(case["values"]).T, strict=True))


def assert_within(found, expected, most):
    np.testing.assert_allclose(found, expected, rtol=0, atol=most)


def test_biopython_agrees_on_recorded_proteins(backend):
    texts, theirs = recorded_columns("Biopython", "ProtParam")
    ours = by_name(Physicochemical(), texts, backend=backend)
    assert_within(ours["pI"], theirs.pop("isoelectric_point"), 1e-4)  # where its search stops
    names = {"molecular_weight": "mass", "instability_index": "instability"}
    names |= {"charge_at_pH": "charge", "extinction_reduced": "extinction"}
    for name, values in theirs.items():
        assert_close(ours[names.get(name, name)], values)


@given(TEXTS, st.floats(0, 14))
def test_biopython_agrees_on_any_peptide(texts, ph):
    analyse = pytest.importorskip("Bio.SeqUtils.ProtParam").ProteinAnalysis
    ours = by_name(Physicochemical(ph), texts)
    for index, theirs in enumerate(map(analyse, texts)):
        assert_close(ours["mass"][index], theirs.molecular_weight())
        assert_close(ours["instability"][index], theirs.instability_index())
        assert_close(ours["charge"][index], theirs.charge_at_pH(ph))
        assert abs(theirs.charge_at_pH(ours["pI"][index])) < 1e-12


@pytest.mark.parametrize("end", ["free", "amide"])
def test_modlamp_agrees(backend, end):
    texts, theirs = recorded_columns("modlAMP", "calculate_all" + ".amide" * (end == "amide"))
    ours = by_name(Physicochemical(7.4, "modlamp", c_terminus=end), texts, backend=backend)
    same = {"length": "Length", "instability": "InstabilityInd", "aromaticity": "Aromaticity"}
    same |= {"aliphatic": "AliphaticInd", "boman": "BomanInd", "hydrophobic_ratio": "HydrophRatio"}
    for name, their_name in same.items():
        assert_close(ours[name], theirs[their_name])
    # It rounds the charge to three decimals, also in its search, and has masses of three decimals.
    assert_within(ours["charge"], theirs["Charge"], 5e-4)
    assert_within(ours["pI"], theirs["pI"], 5e-3)
    np.testing.assert_allclose(ours["mass"], theirs["MW"], rtol=1e-5)
    assert_within(ours["charge_density"], theirs["ChargeDensity"], 1e-6)


def test_peptides_py_agrees(backend):
    texts, theirs = recorded_columns("peptides", "global")
    ours = by_name(Physicochemical(pka="lehninger"), texts, backend=backend)
    assert_close(ours["charge"], theirs["charge"])
    assert_close(ours["entropy"], theirs["entropy"])
    assert_close(ours["gravy"], theirs["hydrophobicity"])
    ours = by_name(Physicochemical(pka="EMBOSS"), texts, backend=backend)
    assert_within(ours["pI"], theirs["isoelectric_point"], 1e-8)
    assert_close(HydrophobicMoment()(texts, backend=backend)[:, 0], theirs["hydrophobic_moment"])


@given(TEXTS, st.booleans(), st.booleans())
def test_the_charge_is_zero_at_the_pi_if_there_is_one(backend, texts, free_start, free_end):
    ends = "free" if free_start else "blocked", "free" if free_end else "blocked"
    ours = by_name(Physicochemical(5.5, "emboss", *ends), texts, backend=backend)
    for text, at_ph, pi in zip(texts, ours["charge"], ours["pI"], strict=True):
        groups = [*text, *["first"] * free_start, *["last"] * free_end]
        bases = [EMBOSS_BASES[group] for group in groups if group in EMBOSS_BASES]
        acids = [EMBOSS_ACIDS[group] for group in groups if group in EMBOSS_ACIDS]

        def charge(ph, bases=bases, acids=acids):
            positive = sum(1 / (1 + 10 ** (ph - pk)) for pk in bases)
            return positive - sum(1 / (1 + 10 ** (pk - ph)) for pk in acids)

        assert_close(at_ph, charge(5.5))
        assert charge(pi - 1e-9) > 0 > charge(pi + 1e-9) if bases and acids else np.isnan(pi)


def test_the_pi_is_not_confined(backend):
    found = by_name(Physicochemical(), ["DDDDEEEE", "R" * 100_000], backend=backend)["pI"]
    assert found[0] < 4  # Biopython stops at 4.05
    assert found[1] == pytest.approx(12 + math.log10(99_999), abs=1e-6)


def test_ends_change_the_mass():
    # Glycine is C2H5NO2, acetylglycine C4H7NO3, and glycinamide C2H6N2O.
    ends = [("free", "free"), ("acetyl", "free"), ("free", "amide"), ("blocked", "blocked")]
    masses = [Physicochemical(7, "emboss", *pair)("G")[1] for pair in ends]
    assert_within(masses, [75.067, 117.103, 74.082, 75.067], 1e-3)


def test_unknown_letters_are_left_out(backend):
    texts = ["MKWDE", "XXMKWDEX", "MKXWDE", "XX"]
    ours = by_name(Physicochemical(), texts, backend=backend)
    for name, values in ours.items():
        assert values[0] == values[1]
        assert np.isnan(values[3])
        assert name == "instability" or values[0] == values[2]
    parts = by_name(Physicochemical(), ["MK", "WDE"])["instability"]
    assert_close(ours["instability"][2], (2 * parts[0] + 3 * parts[1]) / 4)


@pytest.mark.parametrize(
    ("name", "prefix"),
    [
        *[("kidera", "KF"), ("atchley", "AF"), ("vhse", "VHSE"), ("protfp", "ProtFP"), ("t", "T")],
        *[("st", "ST"), ("fasgai", "F"), ("blosum", "BLOSUM"), ("mswhim", "MSWHIM")],
        *[("cruciani", "PP"), ("z", "Z")],
    ],
)
def test_the_sets_of_scales_are_those_of_peptides_py(backend, name, prefix):
    texts, theirs = recorded_columns("peptides", "descriptors")
    theirs["Z3"] -= [0.04 * text.count("C") / len(text) for text in texts]  # it has 3.75 for 3.71
    expected = [theirs[key] for key in theirs if key.rstrip("0123456789") == prefix]
    found = ScaleMeans(name)(texts, backend=backend)
    assert_close(found.T, expected)


@given(st.lists(st.text(RESIDUES + "X", max_size=40).map("K{}".format), min_size=1))
def test_means_of_your_own_scale(backend, texts):
    values = [[OWN_SCALE[letter] for letter in text if letter != "X"] for text in texts]
    found = ScaleMeans({"own": OWN_SCALE})(texts, backend=backend, alphabet="protein")
    assert_close(found[:, 0], [sum(one) / len(one) for one in values])


def test_means_of_dinucleotides_add_up_ifeatureomegas_terms(backend):
    case = sequence_case("iFeatureOmega-positions", "dna.DPCP")
    found = ScaleMeans(alphabet="dna")(case["sequences"], backend=backend)
    assert_close(found, np.reshape(case["values"], (-1, 6, 16)).sum(axis=2))


def test_a_set_stands_for_its_scales_everywhere():
    assert protlag.Moran(2, ["z", "mass"]) == protlag.Moran(
        2, [*(f"z{n}" for n in "12345"), "mass"]
    )
    assert protlag.Moran(2, "classic") == protlag.Moran(2)
    assert ScaleMeans("aaindex").width > 500


@pytest.mark.parametrize(("window", "angle"), [(11, 100), (1, 100), (5, 160.5), (300, 100)])
def test_the_largest_moment(backend, window, angle):
    lengths = (1, 4, 11, 12, 266, 267, 268, 1000)
    texts = ["XK" + random_sequence(n, n, RESIDUES + "X") + "LXX" for n in lengths]
    expected = []
    for text in texts:
        values = [OWN_SCALE.get(letter, 0) for letter in text.strip("X")]
        size = min(window, len(values))
        turns = [cmath.exp(1j * math.radians(angle * j)) for j in range(size)]
        starts = range(len(values) - size + 1)
        expected.append(max(abs(np.dot(values[i : i + size], turns)) / size for i in starts))
    found = HydrophobicMoment(window, angle, OWN_SCALE)(texts, backend=backend)
    assert_close(found[:, 0], expected)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Physicochemical(ph=74), "from 0 to 14"),
        (lambda: Physicochemical(ph=math.nan), "from 0 to 14"),
        (lambda: Physicochemical(pka="sillero"), "'bjellqvist', 'emboss'"),
        (lambda: Physicochemical(n_terminus="amide"), "'free', 'acetyl'"),
        (lambda: ScaleMeans("kidera11"), "protlag list --scales"),
        (lambda: HydrophobicMoment(window=0), "whole number"),
        (lambda: HydrophobicMoment(angle="helix"), "from 0 to 360"),
    ],
)
def test_bad_parameters(make, message):
    with pytest.raises(ParameterError, match=message):
        make()
