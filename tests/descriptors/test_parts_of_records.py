"""Region and Split give what their descriptor gives for slices of the records."""

import pickle

import numpy as np
import pytest
from support.every import DESCRIPTORS, records_for
from support.recorded import EXAMPLES, assert_close

import protlag
from protlag import AAC, InputError, ParameterError, PseAAC, Region, Split

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

LENGTHS = [200, 0, 1, 7, 59, 60, 61, 95, 400]
each_descriptor = pytest.mark.parametrize("descriptor", DESCRIPTORS, ids=lambda one: one.name)


def sliced(batch, choose):
    """`choose` picks from the range of a record's positions."""
    chosen = [choose(range(*batch.offsets[i : i + 2])) for i in range(len(batch))]
    positions = np.array([position for part in chosen for position in part], int)
    return batch.select(slice(None), positions, np.cumsum([0, *map(len, chosen)]), batch.names)


@each_descriptor
def test_a_region_is_a_slice(descriptor):
    batch = records_for(descriptor, LENGTHS)
    for region, choose in [
        (Region(descriptor, first=60), lambda places: places[:60]),
        (Region(descriptor, last=60, skip_last=3), lambda places: places[:-3][-60:]),
        (Region(descriptor, skip_first=25, skip_last=10), lambda places: places[25:-10]),
    ]:
        assert_close(region(batch), descriptor(sliced(batch, choose)), 0)


@each_descriptor
def test_a_split_is_slices_side_by_side(descriptor):
    batch = records_for(descriptor, LENGTHS)
    parts = [
        sliced(batch, lambda places, j=j: places[j * len(places) // 3 : (j + 1) * len(places) // 3])
        for j in range(3)
    ]
    assert_close(Split(descriptor)(batch), np.hstack(list(map(descriptor, parts))), 0)


def test_dropped_letters_go_before_the_cut():
    assert Region(AAC(), first=2)("XAXCD", unknown="drop")[:3].tolist() == [0.5, 0.5, 0]
    assert Region(AAC(), first=2)("XAXCD")[:3].tolist() == [1, 0, 0]


def test_a_part_that_is_too_short_follows_the_option():
    texts, split = {"long": "MKVLAGHW", "short": "MKV"}, Split(protlag.Kmer(2), 2)
    assert np.isnan(split(texts)[1]).tolist() == [True] * 400 + [False] * 400
    assert protlag.encode(texts, split, short="skip").ids == ["long"]
    with pytest.raises(InputError, match=r"record 'short'.*split needs 4"):
        split(texts, short="error")


@pytest.mark.parametrize(
    ("source", "descriptors"),
    [
        (
            "proteins.fasta",
            [
                Region(AAC(), first=15),
                Region(AAC(), last=15),
                Region(Split(PseAAC(2, properties={"own": range(20)}), 2), first=30),
                Region(protlag.Positional(9, ["z", {"own": range(20)}], "end"), last=9),
                Region(protlag.EAAC(9, groups="chemical5"), first=9),
                protlag.Physicochemical(7.4, c_terminus="amide"),
                protlag.ScaleMeans(),
                protlag.HydrophobicMoment(),
            ],
        ),
        ("pssm", [Split(protlag.AACPSSM()), Region(protlag.Positional(5, "pssm"), first=5)]),
    ],
)
def test_files_recipes_and_models_agree(source, descriptors, tmp_path):
    source, first, second = EXAMPLES / source, tmp_path / "1.npy", tmp_path / "2.npy"
    records = (protlag.read_profiles if source.is_dir() else protlag.read_sequences)(source)
    expected = np.hstack([descriptor(records) for descriptor in descriptors])
    protlag.encode_file(source, first, *descriptors)
    protlag.encode_file(source, second, recipe=first)
    for path in (first, second):
        assert_close(np.load(path), expected, 0)
    pytest.importorskip("sklearn")
    encoder = pickle.loads(pickle.dumps(protlag.sklearn.Encoder(descriptors).fit(records)))
    assert_close(encoder.transform(records), expected, 0)
    assert len(set(encoder.get_feature_names_out())) == expected.shape[1]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Region(AAC()), "needs first, last"),
        (lambda: Region(AAC(), first=5, last=5), "one region for each"),
        (lambda: Region(AAC(), first=0), "whole number"),
        (lambda: Region(PseAAC(), first=15), "needs 31 positions"),
        (lambda: Region(PseAAC, first=15), r"such as PseAAC\(\)"),
        (lambda: Split(AAC(), 0), "whole number"),
        (lambda: Split(protlag.Annotations({"a": ["GO:1"]})), "whole records"),
    ],
)
def test_bad_parameters(make, message):
    with pytest.raises(ParameterError, match=message):
        make()


def test_the_hint_about_dna_names_the_descriptor_within():
    genes = ["ACGTTGCAAC" * 10]
    with pytest.raises(InputError, match="as in kmer:alphabet=dna"):
        protlag.encode(genes, "kmer:k=1,parts=2,first=8")
    assert protlag.encode(genes, "kmer:alphabet=dna,k=1,parts=2,first=8").values.tolist() == [
        [0.25] * 8
    ]
