import numpy as np
import pytest
from support.generate import random_sequence
from support.recorded import EXAMPLES

import protlag
from protlag import AAC, CKSAAP, PSSMDT, QSO, Kmer, PseAAC, PsePSSM, explain

PROTEINS = protlag.read_sequences(EXAMPLES / "proteins.fasta")
PROFILES = protlag.read_profiles(EXAMPLES / "pssm")
quietly = pytest.mark.filterwarnings("ignore::protlag.DataWarning")


def weights_for(*descriptors):
    return np.random.default_rng(1).normal(size=sum(d.width for d in descriptors))


def totals(shares):
    return [own.sum() for own in shares]


def test_descriptors_side_by_side_add_their_shares():
    descriptors = [PSSMDT(), PseAAC(), PsePSSM(), QSO()]
    weights = weights_for(*descriptors)
    shares = explain(["pssm-dt", *descriptors[1:]], PROFILES, weights)
    assert list(map(len, shares)) == PROFILES.lengths.tolist()
    scores = protlag.encode(PROFILES, descriptors) @ weights
    np.testing.assert_allclose(totals(shares), scores, rtol=1e-12)
    parts = np.split(weights, [2000, 2050, 2090])
    alone = [explain(d, PROFILES, w)[3] for d, w in zip(descriptors, parts, strict=True)]
    np.testing.assert_allclose(shares[3], sum(alone), atol=1e-13)


def test_a_single_record_gives_its_array_and_none_give_a_list():
    assert explain(AAC(), "ACCA", np.arange(20)).tolist() == [0, 0.25, 0.25, 0]
    assert explain(PSSMDT(1), np.ones((3, 20)), np.ones(400)).tolist() == [100, 200, 100]
    assert explain(AAC(), [], np.arange(20)) == []


def test_threads_and_slabs_change_nothing():
    records = [random_sequence(40, seed) for seed in range(100)] * 30
    gradients = np.random.default_rng(0).normal(size=(len(records), 400))
    one, three = (explain(Kmer(), records, gradients, threads=threads) for threads in (1, 3))
    assert np.array_equal(one, three)
    assert np.array_equal(one[-1], explain(Kmer(), records[-1], gradients[-1]))


def test_an_undefined_score_has_undefined_shares():
    with pytest.warns(protlag.DataWarning, match="1 record too short.*NaN"):
        short, whole = explain(PseAAC(), ["MKV", PROTEINS[0]], weights_for(PseAAC()))
    assert np.isnan(short).all()
    assert np.isfinite(whole).all()


def test_what_is_filled_in_is_shared_equally():
    weights = weights_for(AAC(), PseAAC())
    with pytest.warns(protlag.DataWarning, match="filled with 2") as warned:
        shares = explain([AAC(), PseAAC()], "ACD", weights, fill=2)
    assert len(warned) == 1
    np.testing.assert_allclose(shares, (weights[:3] + 2 * weights[20:].sum()) / 3)


@quietly
@pytest.mark.parametrize("descriptor", [CKSAAP(4), PSSMDT(4, "zscore"), PsePSSM(4)])
def test_filled_scores_add_up(descriptor):
    profiles = [PROFILES[0][:3], np.ones((9, 20)), PROFILES[0]]
    records = profiles if descriptor.takes == "profiles" else ["MKV", "XXXXXX", PROTEINS[0]]
    weights = weights_for(descriptor)
    shares = explain(descriptor, records, weights, fill=-1)
    np.testing.assert_allclose(totals(shares), descriptor(records, fill=-1) @ weights, rtol=1e-12)


@quietly
def test_dropped_letters_keep_their_places():
    weights = weights_for(Kmer())
    (shares,) = explain(Kmer(), ["MKXXVL"], weights, unknown="drop")
    assert np.array_equal(shares, np.insert(explain(Kmer(), "MKVL", weights), 2, [0, 0]))


@quietly
def test_padding_gets_no_share():
    window = protlag.windows("MKVL", 7, sites=[1])
    (shares,) = explain([AAC(), PseAAC(5)], window, weights_for(AAC(), PseAAC(5)), fill=1)
    assert (shares != 0).tolist() == [False] * 3 + [True] * 4


class Mine(PseAAC):
    pass


@pytest.mark.parametrize(
    ("model", "weights", "options", "message"),
    [
        ("ctd", np.ones(147), {}, r"CTD \(ctd\) cannot be explained; these can: aac, "),
        (["aac", "pssm-ac"], np.ones(220), {}, r"\(pssm-ac\) cannot be explained"),
        (Mine(), np.ones(50), {}, "Mine .* cannot be explained"),
        ("aac", np.ones(21), {}, r"shape \(20,\) or \(records, 20\), not \(21,\)"),
        ("aac", np.ones((3, 20)), {}, "8 records, but 3 rows"),
        ("aac", [1, np.nan] * 10, {}, "weight of aac.C is nan"),
        ("aac", ["a"] * 20, {}, "array of numbers"),
        ("aac", None, {}, "give descriptors and weights"),
        ("aac", np.ones(20), {"short": "skip"}, "drops records"),
        ("aac", np.ones(20), {"sparse": True}, "no option 'sparse'"),
        ("aac", np.ones(20), {"lag": 3}, "no option 'lag'"),
        ("pseaac:lag=400", np.ones(420), {"short": "error"}, "'H6QJ35': too short"),
    ],
)
def test_refusals(model, weights, options, message):
    with pytest.raises(protlag.ProtlagError, match=message):
        explain(model, PROTEINS, weights, **options)


@quietly
@pytest.mark.parametrize(
    ("descriptor", "records"),
    [
        (PseAAC(), protlag.mutants(PROTEINS[0][:40])),
        (CKSAAP(2), protlag.windows(PROTEINS, 21, residues="K")),
        (PSSMDT(2), protlag.windows(PROFILES, 21, residues="K")),
    ],
)
def test_windows_and_mutants_are_records_like_any(descriptor, records):
    weights = weights_for(descriptor)
    shares, copies = (explain(descriptor, given, weights) for given in (records, list(records)))
    np.testing.assert_allclose(np.concatenate(shares), np.concatenate(copies), atol=1e-14)
