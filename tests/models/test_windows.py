import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.generate import profiles, random_profile, random_sequence, sequences
from support.recorded import EXAMPLES

import protlag
from protlag import AAC, PSSMDT, InputError, ParameterError, PseAAC, windows
from protlag.batches import Facts
from protlag.scans import expansion as pieces
from protlag.scans.windows import Windows

TWO = {"p": "MKSTAYSK", "q": "SGA"}


def by_id(batch):
    return list(zip(batch.ids, batch, strict=True))


@given(sequences(longest=60), st.integers(1, 25), st.integers(1, 30), st.booleans())
def test_sliding_windows_are_slices(texts, size, step, tail):
    expected = []
    for number, text in enumerate(texts):
        starts = list(range(0, len(text) - size + 1, step)) or [0]
        if tail and starts[-1] + size < len(text) and starts[-1] + step < len(text):
            starts.append(starts[-1] + step)
        for start in starts:
            piece = text[start : start + size]
            expected.append((f"{number}/{start + 1}-{start + len(piece)}", piece))
    assert by_id(windows(texts, size, step, tail=tail, pad=False)) == expected
    padded = [(name, piece.ljust(size, "X")) for name, piece in expected]
    assert by_id(windows(texts, size, step, tail=tail)) == padded


@given(sequences(longest=60), st.integers(0, 20))
def test_centred_windows_are_slices_of_the_padded_sequence(texts, reach):
    expected = [
        (f"{number}/{letter}{i + 1}", ("X" * reach + text + "X" * reach)[i : i + 2 * reach + 1])
        for number, text in enumerate(texts)
        for i, letter in enumerate(text)
        if letter in "ASY"
    ]
    assert by_id(windows(texts, 2 * reach + 1, residues="ASY")) == expected


@given(profiles(longest=30), st.integers(0, 12))
def test_profile_windows_are_clipped_or_padded_with_zeros(matrices, reach):
    sites = [(n, i + 1) for n, matrix in enumerate(matrices) for i in range(len(matrix))]
    clipped = windows(matrices, 2 * reach + 1, sites=sites)
    padded = windows(matrices, 2 * reach + 1, sites=sites, pad=True)
    assert clipped.ids == padded.ids == [f"{n}/{site}" for n, site in sites]
    for (n, site), short, full in zip(sites, clipped, padded, strict=True):
        assert np.array_equal(short, matrices[n][max(site - 1 - reach, 0) : site + reach])
        wide = np.pad(matrices[n], [(reach, reach), (0, 0)])
        assert np.array_equal(full, wide[site - 1 : site + 2 * reach])


def test_a_clipped_profile_gives_the_masked_sums():
    matrix = random_profile(30)
    masked = np.vstack([np.full((5, 20), np.nan), matrix[:10]])
    expected = [np.nanmean(masked[:-g, :, None] * masked[g:, None], axis=0) for g in (1, 2)]
    found = PSSMDT(lag=2)(windows(matrix, 15, sites=[3]))
    np.testing.assert_allclose(found[0], np.ravel(expected), rtol=1e-14)


@pytest.mark.filterwarnings("ignore::protlag.DataWarning")
@pytest.mark.parametrize(
    "spec", ["aac", "pseaac:lag=3", "apseaac:lag=3", "kmer", "dde", "cksaap:lag=2", "moran:lag=3"]
)
def test_padding_does_not_change_the_values(spec):
    text = random_sequence(20)
    padded, clipped = (windows(text, 15, sites=range(1, 21), pad=pad) for pad in (True, False))
    np.testing.assert_allclose(
        protlag.encode(padded, spec), protlag.encode(clipped, spec), atol=1e-12
    )


def test_padding_is_not_reported_but_the_users_unknown_letters_are():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        AAC()(windows(TWO, 7, residues="S"), unknown="error")
    odd = windows({"r": "SAU", "s": "SAA"}, 7, residues="S")
    with pytest.warns(protlag.DataWarning, match="1 record with unknown letters.*r/S1$"):
        AAC()(odd)
    with pytest.raises(InputError, match="'U'"):
        AAC()(odd, unknown="error")


def test_windows_have_their_proteins_annotations():
    terms = protlag.Annotations({"p": ["a"], "q": ["b"]})
    assert terms(windows(TWO, 7)).tolist() == [[1, 0], [1, 0], [0, 1]]


def test_real_profiles_keep_their_letters_and_percentages():
    profile = protlag.read_profiles(EXAMPLES / "pssm" / "P47295.pssm")
    cut = windows(profile, 5, sites=[1], pad=True)
    assert by_id(cut.sequences) == [("P47295/M1", "XX" + profile.sequences[0][:3])]
    assert np.array_equal(cut.percentages, np.pad(profile.percentages[:3], [(2, 0), (0, 0)]))
    mixed = protlag.Profiles.concatenate([profile, protlag.as_profiles(random_profile(4))])
    with pytest.raises(InputError, match="no percentages"):
        windows(mixed, 5, sites=[1], pad=True).require_percentages("this")


def test_fields_carry_over():
    batch = replace(protlag.as_sequences(TWO), facts=Facts(label=np.array(["yes", "no"], object)))
    cut = windows(batch, 5, residues="s")
    assert {name: cut.fields[name].tolist() for name in ("parent", "start", "site", "end")} == {
        "parent": ["p", "p", "q"],
        "start": [1, 5, 1],
        "site": [3, 7, 1],
        "end": [5, 8, 3],
    }
    assert protlag.encode(cut, PseAAC(lag=1)).labels.tolist() == ["yes", "yes", "no"]


def test_listed_sites_come_in_the_lists_order():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"Protein ID": ["q", "p", "q"], "Position": [1, 4.0, 3]})
    rows = [("q", "S1"), ("p", "Thr4"), ("q", np.int64(3))]
    indexed = frame.set_index("Protein ID")
    for sites in (frame, indexed, indexed["Position"], rows):
        found = by_id(windows(TWO, 3, sites=sites))
        assert found == [("q/S1", "XSG"), ("p/T4", "STA"), ("q/A3", "GAX")]
    assert windows(TWO, 3, sites=frame.assign(label=[1, 0, 1])).labels.tolist() == [1, 0, 1]
    assert windows({"sp|P1|A_B": "MKS"}, 3, sites={"P1": 3}).ids == ["sp|P1|A_B/S3"]
    with pytest.raises(InputError, match=r"which of \['gene'\]"):
        windows(TWO, 3, sites=frame.rename(columns={"Protein ID": "gene"}))


def test_a_bare_string_has_only_coordinates_as_ids():
    assert by_id(windows("mkst", 3)) == [("1-3", "MKS"), ("2-4", "KST")]


@pytest.mark.parametrize("data", [[], TWO])
def test_no_windows(data):
    assert PseAAC()(windows(data, 3, residues="W")).shape == (0, 50)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"size": 0}, "size must be a whole number"),
        ({"size": 3, "step": 1.5}, "step must be a whole number"),
        ({"size": 4, "residues": "S"}, "must be odd"),
        ({"size": 3, "residues": "Ser"}, "one-letter codes"),
        ({"size": 3, "residues": "S", "step": 2}, "for sliding windows"),
        ({"size": 3, "residues": "S", "sites": [1]}, "holds M, not S"),
        ({"size": 3, "sites": [0]}, "from 1 to 8"),
        ({"size": 3, "sites": [4]}, "record 'q'.*from 1 to 3"),
        ({"size": 3, "sites": [2.5]}, "2.5 is not a site"),
        ({"size": 3, "sites": {"p": ["S2"]}}, "S2 does not fit.*holds K"),
        ({"size": 3, "sites": {"r": [1]}}, "lacks 1 of the listed ids: 'r'"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(protlag.ProtlagError, match=message):
        windows(TWO, **arguments)


def test_too_many_for_memory_are_made_but_not_copied():
    cut = windows("A" * 5_200_000, 5_000_000)
    assert len(cut[-1]) == 5_000_000
    with pytest.raises(ParameterError, match="200,001 mutants or windows need 1 TB"):
        cut.letters.max()


@given(sequences(longest=60), st.sampled_from([None, "AC"]), st.integers(100, 3000))
def test_pieces_join_up_to_the_whole(texts, residues, budget):
    parents = pieces.Parents(protlag.as_sequences(texts))
    expansion = Windows(5, 1, None, residues, False, None).expand(parents)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "PIECE_BYTES", budget)
        parts = [make() for make in expansion.pieces(0, 1)]
    joined = [record for part in parts for record in by_id(part)]
    assert joined == by_id(expansion.at_once("windows"))
    assert max(map(len, parts), default=0) <= budget // pieces.RECORD_BYTES + 1
