"""AAC, Kmer and CKSAAP with groups, counts, mismatches and bases."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.generate import RESIDUES, random_sequence, sequences
from support.recorded import assert_close, sequence_case
from support.runs import assert_same, no_warnings, write_fasta

import protlag
from protlag import AAC, CKSAAP, Kmer, ParameterError
from protlag.pipeline.specs import parse_descriptor
from protlag.tables.groups import as_groups, named_groups

pytestmark = no_warnings

CHEMICAL = ["GAVLMI", "FYW", "KRH", "DE", "STCPNQ"]


def plain_counts(sequence, groups, places, counts=False, mismatches=0):
    group_of = {letter: group for group in groups for letter in group}
    windows = [
        [group_of.get(sequence[start + place]) for place in places]
        for start in range(len(sequence) - max(places))
    ]
    windows = [window for window in windows if None not in window]
    found = [
        sum(sum(map(str.__ne__, word, window)) <= mismatches for window in windows)
        for word in product(groups, repeat=len(places))
    ]
    return [count / (1 if counts else len(windows)) if windows else np.nan for count in found]


@given(sequences(longest=60), st.booleans())
def test_groups_against_plain_loops(backend, texts, counts):
    for descriptor, blocks in [
        (AAC(groups="chemical5", counts=counts), [[0]]),
        (Kmer(3, groups=CHEMICAL, counts=counts), [[0, 1, 2]]),
        (CKSAAP(2, groups="+".join(CHEMICAL), counts=counts), [[0, 1], [0, 2]]),
    ]:
        expected = [
            [value for places in blocks for value in plain_counts(text, CHEMICAL, places, counts)]
            for text in texts
        ]
        assert_close(descriptor(texts, backend=backend, alphabet="protein"), expected, 0)


@pytest.mark.parametrize("groups", [["AG", "CT"], list("ACGT")], ids="+".join)
def test_lags_around_the_bits_of_a_word(backend, groups):
    texts = [random_sequence(n, n, "ACGT" * 9 + "N") for n in (0, 1, 63, 64, 65, 128, 200)]
    found = CKSAAP(130, alphabet="dna", groups=groups)(texts, backend=backend).reshape(
        len(texts), 130, -1
    )
    for lag in (1, 62, 63, 64, 65, 127, 128, 130):
        assert_close(found[:, lag - 1], [plain_counts(text, groups, [0, lag]) for text in texts], 0)


@pytest.mark.parametrize(("k", "mismatches"), [(2, 1), (3, 1), (3, 2), (5, 1), (5, 2), (4, 3)])
@pytest.mark.parametrize("counts", [False, True])
def test_mismatches_against_plain_loops(backend, k, mismatches, counts):
    texts = [random_sequence(n, n, "ACGT" * 9 + "N") for n in (0, 2, 5, 7, 12, 90)] + ["A" * 40]
    expected = [plain_counts(text, "ACGT", range(k), counts, mismatches) for text in texts]
    descriptor = Kmer(k, "dna", counts=counts, mismatches=mismatches)
    assert_close(descriptor(texts, backend=backend), expected, 0)


def test_mismatches_of_groups_and_of_both_strands(backend):
    protein, gene = random_sequence(30), random_sequence(30, letters="ACGT")
    found = Kmer(3, groups=CHEMICAL, mismatches=1)(protein, backend=backend)
    assert_close(found, plain_counts(protein, CHEMICAL, range(3), mismatches=1), 0)
    totals = {}
    words = map("".join, product("ACGT", repeat=4))
    for word, count in zip(words, plain_counts(gene, "ACGT", range(4), True, 1), strict=True):
        earlier = min(word, word[::-1].translate(str.maketrans("ACGT", "TGCA")))
        totals[earlier] = totals.get(earlier, 0) + count
    both = Kmer(4, "dna", True, counts=True, mismatches=1)
    assert both(gene, backend=backend).tolist() == [totals[word] for word in both.labels()]


@pytest.mark.parametrize(
    ("tool", "name", "descriptors"),
    [
        ("iFeatureOmega", "GAAC", [AAC(groups="chemical5")]),
        ("iFeatureOmega", "GDPC type 1", [Kmer(2, groups="chemical5")]),
        ("iFeatureOmega", "GDPC type 2", [Kmer(2, groups="chemical5", counts=True)]),
        ("iFeatureOmega", "GTPC type 1", [Kmer(3, groups="chemical5")]),
        ("iFeatureOmega", "GTPC type 2", [Kmer(3, groups="chemical5", counts=True)]),
        ("iFeatureOmega", "CKSAAGP type 1", [CKSAAP(4, groups="chemical5")]),
        ("iFeatureOmega", "CKSAAGP type 2", [CKSAAP(4, groups="chemical5", counts=True)]),
        (
            "iFeatureOmega",
            "PseKRAAC type 1.lambda-correlation.k1",
            [AAC(groups="psekraac1-5", counts=True)],
        ),
        ("iFeatureOmega", "dna.CKSNAP type 1", [CKSAAP(4, alphabet="dna")]),
        ("iFeatureOmega", "dna.Mismatch", [Kmer(3, "dna", counts=True, mismatches=1)]),
        ("iFeatureOmega", "dna.Mismatch.m2", [Kmer(3, "dna", counts=True, mismatches=2)]),
        ("Pse-in-One", "dna.Mismatch.m1", [Kmer(3, "dna", counts=True, mismatches=1)]),
        ("Pse-in-One", "protein.Mismatch", [Kmer(2, counts=True, mismatches=1)]),
        ("Pse-in-One", "protein.DR", [AAC(counts=True), CKSAAP(3, counts=True)]),
    ],
)
def test_recorded_tools(tool, name, descriptors):
    case = sequence_case(f"{tool}-counts", name)
    assert_close(protlag.encode(case["sequences"], descriptors), case["values"])


@pytest.mark.parametrize("scheme", ["cp13", "cp14", "cp19"])
def test_recorded_distance_pairs(scheme):
    case = sequence_case("iFeatureOmega-counts", f"DistancePair.{scheme}")
    groups = sorted(named_groups()[scheme], key=min)  # the tool's order
    found = protlag.encode(case["sequences"], AAC(groups=groups), CKSAAP(2, groups=groups))
    assert_close(found, case["values"])


def test_every_scheme_holds_each_residue_once():
    for name, groups in named_groups().items():
        assert sorted("".join(groups)) == list(RESIDUES)
        assert as_groups(name.upper()) == name
    assert sum(name.startswith("psekraac") for name in named_groups()) == 250


def test_columns_follow_the_groups_as_given_and_u_is_t():
    assert AAC(groups=CHEMICAL[::-1]).columns[:2] == ["aac.STCPNQ", "aac.DE"]
    assert CKSAAP(1, alphabet="rna").columns[3] == "cksaap.A.U.lag1"
    for groups in (["ct", "ag"], ["CU", "AG"], {"Y": "CTU", "R": "AG"}, np.array(["CT", "AG"])):
        assert Kmer(1, "dna", groups=groups, counts=True)("ACTU").tolist() == [3, 1]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: AAC(groups="chemical"), "no groups are called 'chemical': give chemical5"),
        (lambda: AAC(groups="psekraac4-6"), "psekraac4-SIZE has the sizes 5, 8, 9, 11, 13, 20"),
        (lambda: AAC(groups=["KR", "DE"]), r"leaves out ACF.*as in KR\+DE\+ACFGHILMNPQSTVWY"),
        (lambda: AAC(groups=[*CHEMICAL, "K"]), "K in more than one group"),
        (lambda: AAC(groups=[*CHEMICAL, "X"]), "'X', which is not one of"),
        (lambda: AAC(groups=[*CHEMICAL, ""]), "an empty group"),
        (lambda: AAC(groups=[RESIDUES]), "at least two groups"),
        (lambda: AAC(groups=set(CHEMICAL)), "a name or a list of strings"),
        (lambda: AAC(counts="yes"), "counts must be"),
        (lambda: CKSAAP(2, alphabet="dna", groups="chemical5"), "names no groups of dna"),
        (lambda: Kmer(2, "dna", groups=["AT", "CGU"]), "T in more than one group"),
        (lambda: Kmer(2, "dna", True, groups=["AG", "CT"]), "takes no groups"),
        (lambda: Kmer(2, mismatches=2), "less than k"),
        (lambda: Kmer(10, groups="chemical5"), "columns"),
    ],
)
def test_bad_parameters(make, message):
    with pytest.raises(ParameterError, match=message):
        make()


def test_groups_that_spell_a_number_or_a_truth_stay_text():
    groups = ["INF", "YES", "ACDGHKLMPQRTVW"]
    assert parse_descriptor("aac:groups=" + "+".join(groups)) == AAC(groups=groups)
    assert parse_descriptor("gaac:groups=none") == AAC()


def test_mutants_with_groups():
    mutants = protlag.mutants(random_sequence(200))[::37]
    for descriptor in (CKSAAP(3, groups="chemical5"), Kmer(2, groups="cp13", mismatches=1)):
        assert_close(descriptor(mutants), descriptor(list(mutants)), 0)


def test_text_and_recipes(tmp_path):
    specs = ["aac:groups=cp13", "kmer:groups=GAVLMI+FYW+KRH+DE+STCPNQ,counts=true,mismatches=1"]
    descriptors = [AAC(groups="cp13"), Kmer(groups=CHEMICAL, counts=True, mismatches=1)]
    assert list(map(parse_descriptor, specs)) == descriptors
    protlag.encode_file(source := write_fasta(tmp_path / "in.fa"), out := tmp_path / "o.npy", specs)
    records = protlag.read_sequences(source)
    assert_same(protlag.read_features(out), protlag.encode(records, descriptors))
    assert_same(protlag.encode(records, recipe=out), protlag.encode(records, descriptors))
