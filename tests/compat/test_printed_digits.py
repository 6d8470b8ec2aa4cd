"""What a script prints is the tool's text: the last digit of a float, and the sign of a zero."""

import random
import warnings
from importlib import import_module

import numpy as np
import pytest
from support.generate import RESIDUES, random_sequence
from support.recorded import EXAMPLES, sequence_case

from protlag.cli import main
from protlag.compat import descriptors, patch
from protlag.compat.propy import Autocorrelation, PseudoAAC, PyPro

# Few letters put many values exactly on 0 or on a rounding tie.
_random = random.Random(5)
PEPTIDES = [
    *("SSSGSGSGGSGG", "VRRWWRRRWVRR", "GCFE", "AKKKKLAAK", "MIDGRCQH", "EFCECACAAAGDFDECGCGF"),
    *(random_sequence(n, n, "".join(_random.sample(RESIDUES, 3))) + "KL" for n in range(3, 31)),
]
SCALE = {letter: number % 5 for number, letter in enumerate(RESIDUES)}
PROTEINS = [random_sequence(40 + 7 * number, number) for number in range(12)]


def tool(name):
    with warnings.catch_warnings():
        return pytest.importorskip(name, exc_type=ImportError)


def text(result):
    if isinstance(result, tuple):
        return [text(part) for part in result]
    if isinstance(result, np.ndarray):
        return repr((result.tolist(), result.flags.c_contiguous))
    return repr(result.to_numpy().tolist() if hasattr(result, "to_numpy") else result)


def assert_same_text(module, name, inputs, *arguments, **keywords):
    sides = getattr(tool(module), name), getattr(import_module(f"protlag.compat.{module}"), name)
    for given in inputs:
        theirs, ours = (text(side(given, *arguments, **keywords)) for side in sides)
        assert ours == theirs, given


@pytest.mark.usefixtures("without_tools")
@pytest.mark.parametrize(
    ("module", "name", "arguments"),
    [
        ("propy.Autocorrelation", "CalculateAutoTotal", ()),
        ("propy.Autocorrelation", "CalculateEachMoranAuto", (SCALE, "p")),
        ("propy.Autocorrelation", "CalculateEachNormalizedMoreauBrotoAuto", (SCALE, "p")),
        ("propy.PseudoAAC", "GetAPseudoAAC", (3,)),
        ("protpy", "moran_autocorrelation", (3,)),
        ("protpy", "amphiphilic_pseudo_amino_acid_composition", (3,)),
    ],
)
def test_rounded_values_of_peptides(module, name, arguments):
    peptides = PEPTIDES[SCALE in arguments :]  # that scale does not vary in the first
    assert_same_text(module, name, peptides, *arguments)


@pytest.mark.usefixtures("without_tools")
@pytest.mark.parametrize("name", ["aac", "cksaap", "paac", "apaac", "qso", "entropy"])
def test_unrounded_values_of_protlearn(name):
    trimmed = {} if name == "entropy" else {"remove_zero_cols": True}
    assert_same_text("protlearn.features", name, [PROTEINS, PROTEINS[:2]], **trimmed)


@pytest.mark.usefixtures("plain_sum")
@pytest.mark.parametrize("kind", ["PAAC", "APAAC", "DDE", "CTDC"])
def test_unrounded_values_of_ifeature_and_its_successor(kind, tmp_path):
    case, name = sequence_case("iFeature", kind.lower()), kind.lower()
    fasta, out = tmp_path / "in.fasta", tmp_path / "out.tsv"
    fasta.write_text("".join(f">p\n{sequence}\n" for sequence in case["sequences"]))
    assert main(["ifeature", "--file", str(fasta), "--type", kind, "--out", str(out)]) == 0
    np.testing.assert_array_equal(np.genfromtxt(out)[:, 1:], case["values"])
    case = sequence_case("iFeatureOmega", name)
    found = getattr(descriptors.ifeatureomega, name)()(case["sequences"])
    np.testing.assert_array_equal(found, case["values"])


@pytest.mark.usefixtures("without_tools")
@pytest.mark.parametrize("method", ["GetMoreauBrotoAuto", "GetMoranAuto", "GetGearyAuto"])
def test_propy_has_negative_zeros_past_the_end(method):
    values = list(getattr(PyPro.GetProDes("MKWVT"), method)().values())
    assert repr(values[4:30]) == repr([0.0] + [-0.0] * 25)


@pytest.mark.parametrize("ours", [Autocorrelation, PseudoAAC])
def test_the_tables_of_propy(ours):
    theirs = vars(tool(ours.__name__.removeprefix("protlag.compat.")))
    tables = {k: v for k, v in theirs.items() if type(v) in (dict, list) and k[:2] != "__"}
    assert len(tables) > 6
    assert repr({name: vars(ours)[name] for name in tables}) == repr(tables)


def test_dp_pssm_warns_of_an_empty_mean_as_pssmpro_does():
    features = tool("pssmpro.features")
    matrix = features.read_pssm_matrix(str(EXAMPLES / "pssm" / "B8G711.pssm"))[:9]
    with pytest.warns(RuntimeWarning) as theirs:
        features.dp_pssm(matrix)
    with patch("pssmpro"), pytest.warns(RuntimeWarning) as ours:
        features.dp_pssm(matrix)
    assert str(ours[0].message) == str(theirs[0].message)
