"""Each drop-in call beside the original, on one protein and on a batch.

Times include reading any file and building the returned dict or frame. A group is skipped where
its original is not installed.
"""

import shutil
from importlib import import_module
from time import perf_counter

import pytest
from workloads import EXAMPLES, protein_lengths, random_proteins

from protlag.compat.conventions.possum import FAMILIES

SIDES = pytest.mark.parametrize("side", ["original", "protlag"])
SIZES = pytest.mark.parametrize("size", ["one", "batch"])
PROTEINS = {
    "one": random_proteins([330]),
    "batch": random_proteins(protein_lengths(20).clip(50), seed=1),
}
PROFILES = {"one": ["H6QJ35"], "batch": ["A0A0U2WB81", "B2S328", "B8G711", "P22261", "P47295"]}

PROPY_METHODS = [
    *("GetAAComp", "GetDPComp", "GetTPComp", "GetCTD", "GetMoreauBrotoAuto", "GetMoranAuto"),
    *("GetGearyAuto", "GetPAAC", "GetAPAAC", "GetSOCN", "GetQSO", "GetALL"),
]
PROPY_FUNCTIONS = [
    *("CTD.CalculateC", "CTD.CalculateT", "CTD.CalculateD", "CTD.CalculateCompositionCharge"),
    *("CTD.CalculateTransitionCharge", "CTD.CalculateDistributionCharge"),
    "Autocorrelation.CalculateMoranAutoSteric",
    "QuasiSequenceOrder.GetSequenceOrderCouplingNumber",
    "QuasiSequenceOrder.GetQuasiSequenceOrder1SW",
]
PROTLEARN = [
    *("aac", "ngram", "cksaap", "ctd", "ctdc", "ctdt", "ctdd", "paac", "apaac", "socn", "qso"),
    *("moreau_broto", "moran", "geary", "aaindex1", "atc", "binary", "entropy"),
]
PROTPY = [
    *("amino_acid_composition", "dipeptide_composition", "tripeptide_composition", "cksaap", "dde"),
    *("conjoint_triad", "ctd_", "ctd_composition", "ctd_transition", "ctd_distribution"),
    *("pseudo_amino_acid_composition", "amphiphilic_pseudo_amino_acid_composition"),
    *("sequence_order_coupling_number", "sequence_order_coupling_number_all"),
    *("quasi_sequence_order", "quasi_sequence_order_all"),
    *("moreaubroto_autocorrelation", "moran_autocorrelation", "geary_autocorrelation"),
]
OMEGA = [
    *("AAC", "DPC type 1", "TPC type 1", "CKSAAP type 1", "DDE", "CTDC", "CTDT", "CTDD", "CTriad"),
    *("KSCTriad", "PAAC", "APAAC", "SOCNumber", "QSOrder", "NMBroto", "Moran", "Geary"),
    *("AC", "CC", "ACC", "GAAC", "CKSAAGP type 1", "ASDC", "DistancePair", "PseKRAAC type 1"),
]


def load(side, original, drop_in=None):
    module = pytest.importorskip(original, exc_type=ImportError)
    return module if side == "original" else import_module(f"protlag.compat.{drop_in or original}")


@pytest.fixture
def measure(benchmark, request, side):
    """Time a call, in the group of the tests that differ from this one only in their side."""
    given = request.node.callspec.params
    benchmark.group = f"{request.node.originalname[5:]} {given['name']}, {given['size']}"

    def run(call):
        if side == "protlag":
            benchmark(call)
        else:  # some take seconds
            started = perf_counter()
            call()
            benchmark.pedantic(call, rounds=max(1, min(200, int(0.1 / (perf_counter() - started)))))

    return run


@SIDES
@SIZES
@pytest.mark.parametrize("name", PROPY_METHODS)
def test_propy(measure, name, size, side):
    protein = load(side, "propy.PyPro").GetProDes
    # propy3's PseAAC takes about a second for each protein.
    proteins = PROTEINS[size][: 3 if name.endswith(("PAAC", "ALL")) else None]
    measure(lambda: [getattr(protein(sequence), name)() for sequence in proteins])


@SIDES
@SIZES
@pytest.mark.parametrize("name", PROPY_FUNCTIONS)
def test_propy_function(measure, name, size, side):
    module, _, name = name.partition(".")
    function = getattr(load(side, f"propy.{module}"), name)
    measure(lambda: list(map(function, PROTEINS[size])))


@SIDES
@SIZES
@pytest.mark.parametrize("name", PROTLEARN)
def test_protlearn(measure, name, size, side):
    function = getattr(load(side, "protlearn.features"), name)
    measure(lambda: function(PROTEINS[size]))


@SIDES
@SIZES
@pytest.mark.parametrize("name", PROTPY)
def test_protpy(measure, name, size, side):
    function = getattr(load(side, "protpy"), name)
    measure(lambda: list(map(function, PROTEINS[size])))


@SIDES
@SIZES
@pytest.mark.parametrize("name", OMEGA)
def test_ifeatureomega(measure, name, size, side, tmp_path):
    proteins = load(side, "iFeatureOmegaCLI", "ifeatureomega").iProtein
    path = tmp_path / "proteins.fasta"
    sequences = PROTEINS[size] * (1 if size == "one" else 5)
    path.write_text("".join(f">p{number}\n{protein}\n" for number, protein in enumerate(sequences)))
    measure(lambda: proteins(str(path)).get_descriptor(name))


@SIDES
@SIZES
@pytest.mark.parametrize("name", FAMILIES)
def test_pssmpro(measure, name, size, side, tmp_path):
    """One file to a vector, or a folder to a CSV file."""
    features = load(side, "pssmpro.features")
    paths = [shutil.copy(EXAMPLES / "pssm" / f"{stem}.pssm", tmp_path) for stem in PROFILES[size]]
    if size == "one":
        measure(lambda: getattr(features, name)(features.read_pssm_matrix(paths[0])))
    else:
        measure(lambda: features.get_feature(str(tmp_path), name, str(tmp_path / "out")))
