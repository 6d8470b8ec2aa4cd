import numpy as np
import pytest
from support.generate import random_sequence

import protlag

SEQUENCE = random_sequence(400, letters="ACGT")
OTHER_STRAND = SEQUENCE[::-1].translate(str.maketrans("ACGT", "TGCA"))


@pytest.mark.parametrize(("alphabet", "word"), [("dna", 2), ("dna", 3), ("rna", 2)])
def test_both_strands_have_the_same_correlations(alphabet, word):
    descriptor = protlag.MoreauBroto(lag=3, alphabet=alphabet, word=word)
    np.testing.assert_allclose(descriptor(SEQUENCE), descriptor(OTHER_STRAND), atol=1e-12)


def squares(name, words):
    """z^2 of each word, from a sequence in which it is the only pair."""
    descriptor = protlag.MoreauBroto(lag=3, properties=name, alphabet="dna", word=3)
    return descriptor([word * 2 for word in words])[:, 2]


def test_the_mended_scale_is_standardised_again():
    words = [a + b + c for a in "ACGT" for b in "ACGT" for c in "ACGT"]
    assert squares("dnase_i", words).mean() == pytest.approx(1, rel=1e-12)


def test_the_published_scale_can_be_named():
    found = squares("dnase_i_published", ["TGA", "TTT", "AAA"])
    np.testing.assert_allclose(found, [4.522**2, 2.615**2, 2.274**2], rtol=1e-12)


@pytest.mark.parametrize(
    ("alphabet", "word", "count"), [("dna", 2, 148), ("dna", 3, 12), ("rna", 2, 22)]
)
def test_all_of_pse_in_ones_properties_are_built_in(alphabet, word, count):
    assert protlag.Moran(1, "all", alphabet, word).width == count


def test_pse_in_ones_spellings_are_names_too():
    given = ["Propeller twist", "Propeller Twist", "Duplex stability:(freeenergy)", "Twist"]
    names = ("propeller_twist", "propeller_twist_2", "duplex_stability_freeenergy", "twist")
    assert protlag.PseKNC(properties=given).properties == names
    assert protlag.PseKNC(properties="Roll (RNA)", alphabet="rna").properties == ("roll",)


@pytest.mark.parametrize("name", ["enthalpy", "entropy", "free_energy", "roll"])
def test_the_energies_of_rna_are_mended(name):
    mended, published = (protlag.ScaleMeans(n, "rna") for n in (name, f"{name}_published"))
    assert mended(SEQUENCE) == pytest.approx(mended(OTHER_STRAND), rel=1e-12)
    assert published(SEQUENCE) != pytest.approx(published(OTHER_STRAND), rel=1e-6)
