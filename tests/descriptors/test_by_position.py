"""Positional and EAAC, against plain loops and iFeatureOmega."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.generate import RESIDUES, random_profile
from support.recorded import EXAMPLES, assert_close, sequence_case

import protlag
from protlag import EAAC, InputError, ParameterError, Positional, Region

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

OMEGA_ORDER = [RESIDUES.index(letter) for letter in "ARNDCQEGHILKMFPSTWYV"]
OMEGA_SCALES = "ANDN920101 ARGP820101 ARGP820102 ARGP820103 BEGF750101 BEGF750102 BEGF750103"
ALIGNMENTS = st.sampled_from(["start", "end", "center"])


def padded(text, length, align):
    before = {"start": 0, "end": length - len(text), "center": length // 2 - len(text) // 2}[align]
    return ("-" * before + text).ljust(length, "-")


@given(st.lists(st.text(RESIDUES + "X", max_size=12), min_size=1), ALIGNMENTS, st.integers(1, 9))
def test_any_scales_at_each_position(backend, texts, align, count):
    scales = {f"s{n}": {a: (i * i + n) / 7 for i, a in enumerate(RESIDUES)} for n in range(count)}
    expected = [
        [scale.get(letter, 0) for letter in padded(text, 12, align) for scale in scales.values()]
        for text in texts
    ]
    found = Positional(12, scales, align)(texts, backend=backend, alphabet="protein")
    assert found.tolist() == expected


@given(st.lists(st.text("ACGTN", max_size=7), min_size=1), ALIGNMENTS, st.integers(1, 3))
def test_one_hot_words(backend, texts, align, word):
    descriptor = Positional(7, align=align, alphabet="dna", word=word)
    words = [column.split(".")[2] for column in descriptor.columns[: 4**word]]
    assert words == sorted(words)
    expected = [
        [padded(text, 7, align)[i : i + word] == one for i in range(8 - word) for one in words]
        for text in texts
    ]
    assert descriptor(texts, backend=backend, alphabet="dna").tolist() == expected


@given(st.lists(st.text(RESIDUES + "X", max_size=14), min_size=1), ALIGNMENTS, st.integers(1, 14))
def test_sliding_composition(backend, texts, align, window):
    expected = [
        [
            padded(text, 14, align)[i : i + window].count(letter) / window
            for i in range(15 - window)
            for letter in RESIDUES
        ]
        for text in texts
    ]
    assert EAAC(14, window, align)(texts, backend=backend, alphabet="protein").tolist() == expected


@pytest.mark.parametrize(
    ("name", "descriptor"),
    [
        ("binary", Positional()),
        ("binary_6bit", Positional(groups="exchange6")),
        ("binary_5bit type 1", Positional(groups="chemical5")),
        ("BLOSUM62", Positional(code="blosum62")),
        ("ZScale", Positional(code="z")),
        ("AAIndex", Positional(code=[*OMEGA_SCALES.split(), "BHAR880101"])),
        ("EAAC", EAAC()),
        ("EGAAC", EAAC(groups="chemical5")),
        ("dna.binary", Positional(20, alphabet="dna")),
        ("dna.NCP", Positional(20, "ncp")),
        ("dna.EIIP", Positional(20, "eiip")),
        ("dna.ENAC", EAAC(20, alphabet="dna")),
        ("dna.PS2", Positional(20, alphabet="dna", word=2)),
        (
            "dna.DPCP type2",
            Positional(20, ["Twist", "Tilt", "Roll", "Shift", "Slide", "Rise"], "start", "dna", 2),
        ),
    ],
)
def test_ifeatureomega_agrees(backend, name, descriptor):
    case = sequence_case("iFeatureOmega-positions", name)
    found = descriptor.by_position(descriptor(case["sequences"], backend=backend))
    if descriptor.shape[1] == 20:
        found = found[:, :, OMEGA_ORDER]
    if name == "ZScale":  # its table has a misprint for z4 of E
        found[found == -3.04] = -0.34
    if name == "dna.DPCP type2":
        found = found.swapaxes(1, 2)
    assert_close(found.reshape(len(found), -1), case["values"])


@pytest.mark.parametrize("divisor", [1, 3])
def test_a_profile_gives_its_scores(backend, divisor):
    profiles = [random_profile(length, length) / divisor for length in (5, 0, 2)]
    descriptor = Positional(5, "pssm", "end")
    found = descriptor.by_position(descriptor(profiles, backend=backend))
    for rows, profile in zip(found, profiles, strict=True):
        assert rows.tolist() == [[0] * 20] * (5 - len(profile)) + profile.tolist()
    assert descriptor.columns[:2] == ["positional.p1.A", "positional.p1.R"]


@pytest.mark.parametrize("pad", [True, False])
@pytest.mark.parametrize("size", [9, 21])
def test_a_site_near_an_end_keeps_its_place(size, pad):
    profile = protlag.read_profiles(EXAMPLES / "pssm")[:1]
    text, length = profile.sequences[0], len(profile[0])
    sites = protlag.windows(profile, size, residues=RESIDUES, pad=pad)
    scores = np.pad(profile[0], ((size // 2, size), (0, 0)))
    expected = [scores[i : i + size].ravel() for i in range(length)]
    assert_close(Positional(size, "pssm")(sites), expected, 0)
    letters = "X" * (size // 2) + text + "X" * size
    expected = Positional(size)([letters[i : i + size] for i in range(length)])
    for unknown in ("mask", "drop", "error"):
        assert_close(Positional(size)(sites, unknown=unknown), expected, 0)
        flank = Region(Positional(8), first=8)(sites, unknown=unknown)
        assert_close(flank, expected[:, : 8 * 20], 0)
        flank = Region(Positional(8), last=8)(sites, unknown=unknown)
        assert_close(flank, expected[:, -8 * 20 :], 0)


def test_the_view_shares_the_rows():
    descriptor = Positional(4)
    rows = descriptor(["MKV", "LLKW"], dtype="float32")
    assert descriptor.by_position(rows).shape == (2, 4, 20)
    assert np.shares_memory(descriptor.by_position(rows), rows)
    with pytest.raises(ParameterError, match="80 columns"):
        descriptor.by_position(rows[:, :40])


def test_a_longer_record_is_refused_and_the_hint_works():
    texts = {"short": "MKV", "long": "MKVLAGHW"}
    with pytest.raises(InputError, match=r"record 'long'.* 8 positions.*Region.*last=5"):
        Positional(5, align="end")(texts)
    found = protlag.encode(texts, "positional:length=5,align=end,last=5").values
    assert_close(found, Positional(5, align="end")(["MKV", "LAGHW"]), 0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Positional(0), "length must be"),
        (lambda: Positional(code="blosum50"), "one-hot, blosum62, pssm or properties"),
        (lambda: Positional(code="blosum62", alphabet="dna"), "describes proteins"),
        (lambda: Positional(code="ncp", alphabet="protein"), "no scale is called"),
        (lambda: Positional(code="z", groups="chemical5"), "only with a one-hot"),
        (lambda: Positional(word=2), "word must be 1"),
        (lambda: Positional(align="left"), "align must be"),
        (lambda: EAAC(4), "does not fit"),
    ],
)
def test_bad_parameters(make, message):
    with pytest.raises(ParameterError, match=message):
        make()


def test_a_region_has_the_view_too():
    end = Region(Positional(2, "ncp"), last=2)
    assert end.by_position(end(["GGAC"])).tolist() == [[[1, 1, 1], [0, 1, 0]]]
    with pytest.raises(ParameterError, match="aac does not keep positions apart"):
        Region(protlag.AAC(), last=2).by_position(np.zeros((1, 20)))


def test_sparse_rows_have_no_view():
    pytest.importorskip("scipy")
    with pytest.raises(ParameterError, match="toarray"):
        Positional().by_position(Positional()(["MKV"], sparse=True))


def test_a_scale_that_is_not_standardised_may_be_constant():
    present = {"present": dict.fromkeys(RESIDUES, 1)}
    assert Positional(4, present)("MXK").tolist() == [1, 0, 1, 0]
    assert protlag.ScaleMeans(present)("MK").tolist() == [1]
    assert protlag.HydrophobicMoment(2, 0, present)("MK").tolist() == [1]
    with pytest.raises(ParameterError, match="constant"):
        protlag.PDT(1, present)
