"""The same call on each original, where it is installed, and on its drop-in."""

import inspect
import math
import sys
import warnings
from functools import reduce
from importlib import import_module

import numpy as np
import pytest
from support.generate import RESIDUES, random_profile, random_sequence
from support.recorded import EXAMPLES, assert_close

from protlag.compat.families import ties

pytestmark = [
    pytest.mark.filterwarnings("error::protlag.DataWarning"),
    pytest.mark.usefixtures("without_tools"),
]

HYDROPATHY = {letter: (11 * number) % 19 / 2 - 4.1 for number, letter in enumerate(RESIDUES)}
SIZE = {letter: (7 * number) % 23 + 0.5 for number, letter in enumerate(RESIDUES)}
MATRIX = {a + b: abs(HYDROPATHY[a] - SIZE[b] / 8) for a in RESIDUES for b in RESIDUES}
CLASSES = {"1": "AGX", "2": "ACDEFHIKL", "3": "WY"}
IDS = ["KYTJ820101", "GRAR740102"]
# 64 and 160 put many shares on a rounding tie, and few letters make words overlap.
PROTEINS = [random_sequence(64, 1), random_sequence(160, 2), random_sequence(47, 3, "AAACCKDWS")]
PEPTIDES = ["MK", "MKWVT", "MKWVTFISLLFLFSSAYSRG"]
# Each has a Moran or Geary index that lies exactly on a rounding tie, in propy3 or protpy.
TIED = ["SEDMNQTCT", "IQKERLPQW", "DNQEGEFYMWYLSFWRCQQ", "IGMSAYPNAPATSK", "WSFGEYGPLPPR"]
WITH_UNKNOWN = ["MKXWAAAAVTBZUFISLXXLACACAFLF", "AXCXD"]

# For each module: a function, its arguments after the sequence, and any more sequences it takes
CALLS = {
    "propy.AAComposition": [
        ("CalculateAAComposition", {}, PEPTIDES + WITH_UNKNOWN),
        ("CalculateDipeptideComposition", {}, PEPTIDES + WITH_UNKNOWN),
        ("CalculateAADipeptideComposition", {}, WITH_UNKNOWN[:1]),
    ],
    "propy.PseudoAAC": [
        ("GetAAComposition", {}, PEPTIDES),
        *((f"_GetPseudoAAC{part}", {"lamda": 2, "weight": 0.3}, []) for part in ("", 1, 2)),
        *((f"GetAPseudoAAC{part}", {"lamda": 2}, []) for part in ("", 1, 2)),
        *(
            (f"GetPseudoAAC{part}", {"lamda": 1, "AAP": [HYDROPATHY, SIZE]}, [])
            for part in ("", 1, 2)
        ),
        ("GetSequenceOrderCorrelationFactor", {"k": 3, "AAP": [SIZE]}, []),
        ("GetSequenceOrderCorrelationFactorForAPAAC", {"k": 3}, []),
    ],
    "propy.QuasiSequenceOrder": [
        ("GetAAComposition", {}, WITH_UNKNOWN),
        *(
            (f"GetSequenceOrderCouplingNumber{kind}", {}, PEPTIDES)
            for kind in ("", "SW", "Grant", "Total")
        ),
        ("GetSequenceOrderCouplingNumber", {"d": 4, "distancematrix": MATRIX}, PEPTIDES),
        ("GetSequenceOrderCouplingNumberp", {"maxlag": 4, "distancematrix": MATRIX}, []),
        *(
            (f"GetQuasiSequenceOrder{kind}", {}, PEPTIDES)
            for kind in ("", "1SW", "2SW", "1Grant", "2Grant")
        ),
        *(
            (f"GetQuasiSequenceOrder{kind}", {"maxlag": 3, "distancematrix": MATRIX}, [])
            for kind in ("p", "1", "2", "2SW")
        ),
    ],
    "propy.Autocorrelation": [
        ("CalculateAutoTotal", {}, PEPTIDES[1:] + TIED),
        ("CalculateNormalizedMoreauBrotoAutoSteric", {}, ["M", *PEPTIDES]),
        ("CalculateMoranAutoTotal", {}, []),
        ("CalculateEachGearyAuto", {"AAP": SIZE, "AAPName": "_Size"}, []),
        (
            "CalculateMoranAuto",
            {"AAProperty": [SIZE, HYDROPATHY], "AAPropertyName": ["s", "h"]},
            [],
        ),
    ],
    "propy.CTD": [
        *((f"Calculate{part}", {}, PEPTIDES + WITH_UNKNOWN) for part in ("C", "T", "D", "CTD")),
        *(
            call
            for part in ("Composition", "Transition", "Distribution")
            for call in (
                (f"Calculate{part}Polarity", {}, PEPTIDES + WITH_UNKNOWN),
                (f"Calculate{part}", {"AAProperty": CLASSES, "AAPName": "own"}, WITH_UNKNOWN),
            )
        ),
        ("StringtoNum", {"AAProperty": CLASSES}, WITH_UNKNOWN),
    ],
    "protpy": [
        *(
            (f"{word}_composition", {}, ["m", *PEPTIDES])
            for word in ("amino_acid", "dipeptide", "kmer")
        ),
        *(
            ("amino_acid_composition", {"region": r, "n": 9}, [])
            for r in ("nterm", "cterm", "split")
        ),
        ("dipeptide_composition", {"region": "split", "n": 16}, []),
        ("tripeptide_composition", {}, []),
        ("cksaap", {"gap": 2}, PEPTIDES),
        ("dde", {}, PEPTIDES),
        *(("conjoint_triad", {"gap": gap}, PEPTIDES) for gap in (0, 2)),
        ("pseudo_amino_acid_composition", {}, PEPTIDES),
        ("pseudo_amino_acid_composition", {"lamda": 4, "weight": 2, "properties": IDS}, []),
        ("amphiphilic_pseudo_amino_acid_composition", {}, PEPTIDES),
        ("amphiphilic_pseudo_amino_acid_composition", {"lamda": 3, "properties": [SIZE]}, []),
        ("sequence_order_coupling_number_", {"d": 2}, []),
        *((f"sequence_order_coupling_number{both}", {}, PEPTIDES) for both in ("", "_all")),
        *((f"quasi_sequence_order{both}", {}, PEPTIDES) for both in ("", "_all")),
        ("quasi_sequence_order", {"lag": 3, "distance_matrix": "grantham"}, []),
        *(
            (f"{kind}_autocorrelation", {}, PEPTIDES[1:] + TIED)
            for kind in ("moreaubroto", "moran", "geary")
        ),
        ("moreaubroto_autocorrelation", {"normalize": False}, PEPTIDES),
        ("moran_autocorrelation", {"lag": 2, "properties": IDS[0], "normalize": False}, []),
        ("ctd_", {"property_set": "ifeature13"}, ["M", *PEPTIDES]),
        ("ctd_", {"property": "charge", "all_ctd": False}, []),
        *(
            (f"ctd_{part}", {"property": "Polarity"}, PEPTIDES)
            for part in ("composition", "transition", "distribution")
        ),
    ],
    "protlearn.features": [
        *((name, {}, PEPTIDES) for name in ("aac", "ngram", "cksaap", "ctdc", "ctdt", "ctdd")),
        *(
            (name, {}, [])
            for name in ("paac", "apaac", "socn", "qso", "moreau_broto", "moran", "geary")
        ),
        ("aac", {"start": 4, "end": 9, "remove_zero_cols": True}, []),
        ("aac", {"method": "absolute", "end": -3}, []),
        ("ngram", {"n": 3, "method": "absolute", "start": 2}, PEPTIDES),
        ("cksaap", {"k": 0, "remove_zero_cols": True}, []),
        ("paac", {"lambda_": 3, "w": 0.5, "remove_zero_cols": True, "end": 12}, []),
        ("qso", {"d": 3, "remove_zero_cols": True, "start": 30}, []),
        ("geary", {"d": 5, "start": 3}, []),
    ],
}


def both(module):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        original = pytest.importorskip(module, exc_type=ImportError)
    return original, import_module(f"protlag.compat.{module}")


def assert_same(found, expected, tolerance):
    if isinstance(expected, dict):
        assert type(found) is dict
        assert list(found) == list(expected)
        assert found == expected
    elif isinstance(expected, tuple):
        for ours, theirs in zip(found, expected, strict=True):
            assert_same(ours, theirs, tolerance)
    elif hasattr(expected, "columns"):
        assert found.columns.equals(expected.columns)
        assert found.index.equals(expected.index)
        assert_same(found.to_numpy(), expected.to_numpy(), tolerance)
    elif isinstance(expected, np.ndarray):
        assert found.dtype == expected.dtype
        assert_close(found, expected, tolerance)
    else:
        assert type(found) is type(expected)
        assert found == expected


@pytest.mark.parametrize(
    ("module", "name", "keywords", "more"),
    [
        pytest.param(module, *call, id=f"{module}.{call[0]}")
        for module, calls in CALLS.items()
        for call in calls
    ],
)
def test_sequence_function(module, name, keywords, more):
    theirs, ours = (getattr(side, name) for side in both(module))
    takes_batches = module == "protlearn.features"
    for given in [PROTEINS[0], PROTEINS + more] if takes_batches else PROTEINS + more:
        expected = theirs(given, **keywords)
        assert_same(ours(given, **keywords), expected, 1e-12 * takes_batches)


@pytest.mark.parametrize(
    ("module", "name"),
    [("propy.PseudoAAC", "GetAPseudoAAC"), ("protpy", "amphiphilic_pseudo_amino_acid_composition")],
)
def test_the_last_digit_follows_the_way_that_python_sums(module, name, monkeypatch):
    theirs, ours = (getattr(side, name) for side in both(module))
    for each in (sys.modules[theirs.__module__], ties):
        monkeypatch.setattr(each, "sum", math.fsum, False)  # nearly the sum of Python 3.12
    for peptide in ("RLIYGGACPQFREIP", *TIED):
        assert_same(ours(peptide, 3), theirs(peptide, 3), 0)


def test_propy_class():
    theirs, ours = (side.GetProDes(PROTEINS[2]) for side in both("propy.PyPro"))
    assert_same(ours.GetALL(2, 0.1, 3, 0.2, 4, 5, 0.3), theirs.GetALL(2, 0.1, 3, 0.2, 4, 5, 0.3), 0)
    assert_same(ours.GetQSOp(3, 0.2, MATRIX), theirs.GetQSOp(3, 0.2, MATRIX), 0)
    assert_same(ours.GetSOCNp(3, MATRIX), theirs.GetSOCNp(3, MATRIX), 0)
    assert_same(ours.GetSubSeq("A", 2), theirs.GetSubSeq("A", 2), 0)


def test_propy_helpers():
    theirs, ours = both("propy.PseudoAAC")
    assert ours.NormalizeEachAAP(SIZE) == pytest.approx(theirs.NormalizeEachAAP(SIZE), abs=1e-12)
    assert ours.GetCorrelationFunction("W", "D", [SIZE]) == theirs.GetCorrelationFunction(
        "W", "D", [SIZE]
    )
    theirs, ours = both("propy.AAComposition")
    assert ours.Getkmers() == theirs.Getkmers()


def test_protlearn_reads_a_file():
    theirs, ours = both("protlearn.features")
    path = str(EXAMPLES / "proteins.fasta")
    assert_same(ours.ctdc(path, start=5), theirs.ctdc(path, start=5), 1e-12)


@pytest.mark.parametrize("module", [*CALLS, "propy.PyPro", "pssmpro.features"])
def test_signatures(module):
    def parameters(owner, path):
        signature = inspect.signature(reduce(getattr, path.split("."), owner))
        return [(p.name, p.kind, p.default) for p in signature.parameters.values()]

    theirs, ours = both(module)
    paths = [
        name
        for name in ours.__all__
        if name in vars(ours) and inspect.isfunction(getattr(ours, name))
    ]
    if module == "propy.PyPro":
        paths += [f"GetProDes.{name}" for name in dir(theirs.GetProDes) if name.startswith("Get")]
    elif module.startswith("propy"):
        public = {name for name in dir(theirs) if name.startswith(("Get", "Calculate"))}
        assert public <= set(paths)
    for path in paths:
        assert parameters(ours, path) == parameters(theirs, path), path


def test_ifeatureomega(tmp_path):
    theirs = pytest.importorskip("iFeatureOmegaCLI", exc_type=ImportError)
    from protlag.compat import ifeatureomega as ours

    path, sequences = tmp_path / "in.fasta", [*PROTEINS, "MKXWAAAAVTBZFISLXXLACacaFLF"]
    path.write_text("".join(f">p{i}|1|training x\n{s}\n" for i, s in enumerate(sequences)))
    sides = ours.iProtein(str(path)), theirs.iProtein(str(path))
    for name in ("PAAC", "CKSAAP type 2", "ACC", "GTPC type 1"):
        for side in sides:
            side.get_descriptor(name)
        assert_same(sides[0].encodings, sides[1].encodings, 1e-12)
    for method, flags in (
        ("csv", ()),
        ("csv", (True, True)),
        ("tsv", (False, True)),
        ("svm", ()),
        ("arff", ()),
    ):
        for number, side in enumerate(sides):
            side.get_descriptor("AAC")
            getattr(side, f"to_{method}")(str(tmp_path / f"{number}.{method}"), *flags)
        assert (tmp_path / f"0.{method}").read_text() == (tmp_path / f"1.{method}").read_text()


def generated_matrix(length, seed):
    percentages = random_profile(length, seed + 1, 0, 100)
    numbers = np.hstack([random_profile(length, seed), percentages]).astype(str)
    return np.hstack([np.array(list(random_sequence(length, seed)))[:, None], numbers])


def test_pssmpro_encoders():
    theirs, ours = both("pssmpro.features")
    assert ours.all_encoders == theirs.all_encoders
    matrix = generated_matrix(53, 5)
    for name in theirs.all_encoders:
        assert_same(getattr(ours, name)(matrix), getattr(theirs, name)(matrix), 1e-12)
    for name in ("k_separated_bigrams_pssm", "tri_gram_pssm"):
        assert_same(getattr(ours, name)(matrix[:1]), getattr(theirs, name)(matrix[:1]), 0)


def test_pssmpro_files(tmp_path):
    theirs, ours = both("pssmpro.features")
    folder = tmp_path / "in"
    folder.mkdir()
    for name, example in (("a_pssm_b.fasta.pssm", "B8G711"), ("c.pssm", "A0A0U2WB81")):
        (folder / name).write_bytes((EXAMPLES / "pssm" / f"{example}.pssm").read_bytes())
    found, expected = (side.read_pssm_matrix(str(folder / "c.pssm")) for side in (ours, theirs))
    assert (found.dtype, found.tolist()) == (expected.dtype, expected.tolist())
    for side in (ours, theirs):
        assert side.get_feature(str(folder), "ab_pssm", str(tmp_path / side.__name__)) == "ab_pssm"
    found, expected = (
        (tmp_path / side.__name__ / "ab_pssm.csv").read_text() for side in (ours, theirs)
    )
    assert found == expected
    found, expected = (
        tuple(side.get_feature(str(folder), store_dir=None)) for side in (ours, theirs)
    )
    assert_same(found, expected, 0)
