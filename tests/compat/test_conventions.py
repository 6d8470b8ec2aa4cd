"""What holds for every convention, and the quirks that the recorded proteins do not reach."""

import pickle
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support.generate import RESIDUES, random_sequence, sequences
from support.recorded import EXAMPLES, assert_close

from protlag import DataWarning, encode, read_profiles
from protlag.compat.descriptors import ifeature, ifeatureomega, propy, protpy, protr
from protlag.compat.files import number_lines
from protlag.core.registry import descriptor_classes
from protlag.kernels._decimals import read_whole_numbers, round_exactly

CONVENTIONS = {name: kind for name, kind in descriptor_classes().items() if "." in name}
ODD_SEQUENCES = [
    "",
    "A",
    "XX",
    "AC",
    "A" * 50,
    "ACXDE",
    random_sequence(90),
    "X" + random_sequence(70, 1),
]
quietly = pytest.mark.filterwarnings("ignore::protlag.DataWarning")


@quietly
@pytest.mark.parametrize("name", CONVENTIONS)
def test_rows_do_not_depend_on_the_batch_or_the_backend(name):
    parameters = {"length": 90} if "length" in CONVENTIONS[name].checks else {}
    descriptor = CONVENTIONS[name](**parameters)
    records = (
        ODD_SEQUENCES if descriptor.takes == "sequences" else read_profiles(EXAMPLES / "pssm")[:2]
    )
    other = "aac" if descriptor.takes == "sequences" else "aac-pssm"
    if descriptor.symbols and descriptor.symbols.kind == "nucleotide":
        records = [text.translate(str.maketrans(RESIDUES, "ACGT" * 5)) for text in records]
        other = "eaac:alphabet=dna,length=5,window=1,first=5"
    together = descriptor(records)
    assert together.shape == (len(records), len(set(descriptor.columns)))
    alone = [descriptor(records[index : index + 1])[0] for index in range(len(records))]
    np.testing.assert_array_equal(alone, together)
    assert_close(descriptor(records, backend="numpy"), together, 1e-11)
    beside = encode(records, descriptor, other)
    np.testing.assert_array_equal(beside.values[:, :-20], together)
    copy = pickle.loads(pickle.dumps(descriptor))
    assert copy == descriptor == CONVENTIONS[name](**parameters)
    assert hash(copy) == hash(descriptor)


def test_the_core_does_not_load_the_conventions():
    code = "import sys, protlag; protlag.encode(['ACDE'], 'aac'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "protlag.compat" not in loaded.stdout


def test_a_dotted_name_takes_parameters():
    features = encode([random_sequence(40)], "propy.paac:lag=3", "protr.paac:lag=1")
    assert features.columns[22:24] == ["propy.paac.PAAC23", "protr.paac.Xc1.A"]


@quietly
@given(st.lists(st.text("AACX", min_size=2, max_size=30), min_size=1, max_size=4))
def test_propy_counts_words_as_str_count_does(texts):
    for size, descriptor in ((2, propy.dpc()), (3, propy.tpc())):
        words = list(map("".join, product("AC", repeat=size)))
        columns = [descriptor.keys.index(word) for word in words]
        for text, row in zip(texts, descriptor(texts), strict=True):
            counts = list(map(text.count, words))
            shares = [round(count / (len(text) - 1) * 100, 2) for count in counts]
            assert row[columns].tolist() == (shares if size == 2 else counts)
            assert np.count_nonzero(row) == np.count_nonzero(counts)


@quietly
@given(sequences())
def test_ifeature_deletes_unknown_letters_except_in_cksaap(texts):
    joined = ["".join(filter(RESIDUES.__contains__, text)) for text in texts]
    for descriptor in (ifeature.paac(lag=2), ifeature.ctdd(), ifeatureomega.cksaap()):
        np.testing.assert_array_equal(descriptor(texts), descriptor(joined))
    assert ifeature.cksaap(gap=1)("AAXC").nonzero()[0].tolist() == [0, 401]


def test_member_zero_is_the_last_in_propy_and_the_first_in_protr():
    assert propy.ctd(parts="D", properties="_Charge")("KAKAKAAAAA")[:5].tolist() == [
        10,
        50,
        10,
        30,
        50,
    ]
    assert protr.ctdd(properties="charge")("KAKAKAAAAA")[:5].tolist() == [10, 10, 10, 30, 50]


def test_missing_lags_are_silent_zeros_only_where_the_tool_gives_zeros(recwarn):
    assert protpy.socn(lag=3, matrix="schneider-wrede")("AC")[1:].tolist() == [0, 0]
    assert not protpy.moran()("A" * 64).any()
    assert not recwarn
    with pytest.warns(DataWarning, match="too short"):
        assert np.isnan(propy.paac()("ACDEF")).all()


def test_a_negative_denominator_is_used_and_a_zero_one_is_nan():
    alternating = {"sign": {letter: (-1) ** number for number, letter in enumerate(RESIDUES)}}
    row = propy.apaac(lag=1, weight=2, properties=alternating)("ACAC")
    assert (row[0], row[20]) == (-50, 200)
    with pytest.warns(DataWarning, match="propy.apaac"):
        assert np.isnan(propy.apaac(lag=1, weight=1, properties=alternating)("ACAC")).all()


NEAR_TIES = st.integers(-(10**6), 10**6).map(lambda whole: (whole + 0.5) / 1000)


@given(st.lists(st.floats() | NEAR_TIES, min_size=1, max_size=50), st.sampled_from([2, 3, 5, 6]))
@example([0.0005, 0.0625, 2.675, 1.0005, -0.3125], 3)
def test_rounding_is_pythons(numbers, decimals):
    values = np.array([numbers])
    round_exactly(values, decimals)
    np.testing.assert_array_equal(values[0], [round(number, decimals) for number in numbers])


@given(st.lists(st.floats() | st.floats(-2e-4, 2e-4), min_size=1, max_size=30))
@example([1e-4, 9.9e-5, 1e15, 1e16, -0.0, 5e-324])
def test_numbers_are_spelt_as_python_spells_them(numbers):
    (line,) = number_lines(np.array([numbers]), "\t")
    assert line.decode() == "\t".join(map(repr, numbers))


@given(st.integers(-300, 300).map(str) | st.text("-0129. ", max_size=4))
def test_whole_numbers_are_read_or_left_to_numpy(text):
    cells, out = (
        np.array([["A", text]], "U4").view(np.uint32).reshape(1, 2, 4),
        np.zeros((1, 1), np.int8),
    )
    is_plain = text.removeprefix("-").isdigit() and abs(int(text)) <= 127
    assert read_whole_numbers(cells, 1, out) == is_plain
    assert out[0, 0] == (int(text) if is_plain else 0)
