import tracemalloc
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from support.generate import RESIDUES, random_profile, random_sequence, sequences

import protlag
from protlag import InputError, ParameterError, PseAAC, mutants
from protlag.scans import expansion
from protlag.scans.mutants import Mutants


@given(sequences(longest=30))
def test_every_substitution(texts):
    expected = [
        (f"{number}/{old}{i + 1}{new}", text[:i] + new + text[i + 1 :])
        for number, text in enumerate(texts)
        for i, old in enumerate(text)
        for new in RESIDUES
        if new != old
    ]
    found = mutants(texts)
    assert list(zip(found.ids, found, strict=True)) == expected


def test_they_encode_as_the_strings_do():
    found = mutants(random_sequence(40))
    assert len(found) == 19 * 40
    assert np.array_equal(PseAAC()(found), PseAAC()(list(found)))


def test_listed_substitutions():
    found = mutants("MKSTA", ["A5V", " m1g", "p.Lys2Arg", "S3A:T4A", "S3S", "WT"])
    assert found.ids == ["A5V", "M1G", "K2R", "S3A:T4A", "S3S", "WT"]
    assert list(found) == ["MKSTV", "GKSTA", "MRSTA", "MKAAA", "MKSTA", "MKSTA"]
    assert list(mutants("MKSTA", "A5V, M1G")) == ["MKSTV", "GKSTA"]
    assert len(mutants("MKSTA", [])) == 0


def test_a_table_gives_the_order_and_the_labels():
    polars = pytest.importorskip("polars")
    rows = {"id": ["q", "p", "q"], "mutant": ["G1A", "K2R", "S2T"], "label": [0.5, 1.5, 2.5]}
    found = mutants({"p": "MK", "q": "GS"}, polars.DataFrame(rows))
    assert (found.ids, list(found)) == (["q/G1A", "p/K2R", "q/S2T"], ["AS", "MR", "GT"])
    assert found.labels.tolist() == rows["label"]


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ("K1A", "K1A does not fit: position 1, counted from 1, holds M"),
        ("M0A", "positions run from 1 to 5"),
        ("A6V", "positions run from 1 to 5"),
        *((item, "is not a mutant") for item in ("M1*", "M1X", "M1del", "1A", "M1A:M1G", "", None)),
    ],
)
def test_bad_substitutions(item, message):
    with pytest.raises(InputError, match=message):
        mutants("MKSTA", [item])


def test_an_id_that_two_records_have_is_refused():
    twice = protlag.as_sequences({"p": "MK"})[[0, 0]]
    with pytest.raises(InputError, match="two records have it"):
        mutants(twice, {"p": "M1A"})


def test_profiles_and_nucleotides_are_refused():
    with pytest.raises(InputError, match="these are profiles"):
        mutants(protlag.as_profiles(random_profile(5)))
    genes = protlag.as_sequences("ACGT")
    genes.kind = "nucleotide"
    with pytest.raises(InputError, match="DNA or RNA"):
        mutants(genes)


def test_too_many_for_memory(monkeypatch):
    monkeypatch.setattr(expansion, "RECORD_BYTES", 10**9)
    with pytest.raises(ParameterError, match="19,000 mutants need 19 TB"):
        mutants("A" * 1000)


def test_the_mutants_of_titin_come_in_small_pieces():
    text = random_sequence(35_000)
    tracemalloc.start()
    seen = []
    every = Mutants(None).expand(expansion.Parents(protlag.as_sequences(text), True))
    for piece in (make() for make in islice(every.pieces(0, 1), 30)):
        seen += piece.ids
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6 < len(seen) * len(text)
    assert seen == mutants(text[:300]).ids[: len(seen)]


def test_padding_is_not_mutated():
    padded = protlag.windows({"p": "SXKS"}, 5, residues="S")
    assert list(padded) == ["XXSXK", "XKSXX"]
    both = protlag.Sequences.concatenate([padded, protlag.as_sequences({"q": "XK"})])
    expected = [
        (f"{name}/{text[i]}{i + 1}{new}", text[:i] + new + text[i + 1 :])
        for name, text, places in zip(both.ids, both, ([2, 3, 4], [0, 1, 2], [0, 1]), strict=True)
        for i in places
        for new in RESIDUES
        if new != text[i]
    ]
    made = mutants(both)
    assert list(zip(made.ids, made, strict=True)) == expected
    assert list(mutants(padded, {"p/S1": "X4A", "p/S4": "X1A"})) == ["XXSAK", "AKSXX"]
    for listed in ({"p/S1": "X2A"}, {"p/S4": "S3A:X4A"}):
        with pytest.raises(InputError, match="in the padding"):
            mutants(padded, listed)
