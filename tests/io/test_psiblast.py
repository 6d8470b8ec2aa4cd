import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from support.generate import random_profile
from support.input_files import (
    COLUMNS,
    EXAMPLES,
    FOOTER,
    SAMPLES,
    plain_psiblast,
    psiblast_text,
    records_of,
    sample,
)

from protlag import DataWarning, InputError, read_profiles
from protlag.kernels import available_backends
from protlag.kernels.profile_text import scan_rows

CLEAN = sample("pam30.pssm")
LETTERS, SCORES, PERCENTAGES = plain_psiblast(SAMPLES / "pam30.pssm")
LINES = CLEAN.splitlines(True)


def test_real_files_equal_a_plain_reading():
    paths = [*sorted(EXAMPLES.glob("pssm/*")), SAMPLES / "odd_residues.pssm"]
    profiles = read_profiles(paths)
    letters, scores, percentages = zip(*map(plain_psiblast, paths), strict=True)
    assert profiles.ids == [path.stem for path in paths]
    assert list(profiles.sequences) == list(letters)
    assert profiles.scores.dtype == np.int8
    assert_array_equal(profiles.scores, np.concatenate(scores))
    assert_array_equal(profiles.percentages, np.concatenate(percentages))


FORMS = {
    "crlf": CLEAN.replace(b"\n", b"\r\n"),
    "cr": CLEAN.replace(b"\n", b"\r"),
    "bom": b"\xef\xbb\xbf" + CLEAN,
    "stripped": CLEAN.strip(),
    "no title": b"".join(LINES[2:]),
    "tabs": re.sub(rb"(?<=\S)  +", b"\t", CLEAN),
    "rows after the footer": CLEAN + CLEAN[-1900:],
    "odd tails": re.sub(rb"(?m)\d\.\d\d \d\.\d\d$", b"-nan 1.#J", CLEAN),
    "joined fields": psiblast_text(LETTERS, SCORES, PERCENTAGES, "{:3}"),
    "blastpgp": psiblast_text(LETTERS, SCORES, PERCENTAGES, " {:2}"),
    "whole decimals": psiblast_text(LETTERS, SCORES, PERCENTAGES, "{:7.2f}"),
    "other order": psiblast_text(
        LETTERS, SCORES[:, ::-1], PERCENTAGES[:, ::-1], "{:4}", COLUMNS[::-1]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_forms(write, form):
    profiles = read_profiles([write(name, FORMS[form]) for name in "ab"])
    assert profiles.scores.dtype == np.int8
    assert_array_equal(profiles.scores, np.tile(SCORES, (2, 1)))
    assert_array_equal(profiles.percentages, np.tile(PERCENTAGES, (2, 1)))


@given(
    st.integers(1, 30),
    st.integers(0, 999),
    st.sampled_from(
        [
            *(("{:3}", -99, 99, 1), ("{:4}", -128, 127, 1), ("{:4}", -99, 100, 1)),
            *((" {}", -500, 500, 1), (" {}", -99, 99, 0.173), ("{:8}", -9, 9, 0.25)),
        ]
    ),
    st.booleans(),
)
def test_any_numbers_survive_any_layout(write, length, seed, layout, has_percentages):
    field, low, high, factor = layout
    scores = random_profile(length, seed, low, high) * factor
    percentages = random_profile(length, seed + 1, 0, 100) if has_percentages else None
    text = psiblast_text("W" * length, scores, percentages, field).encode()
    profiles = read_profiles(write("a", text))
    assert_array_equal(profiles[0], scores)
    assert_array_equal(profiles.percentages, percentages)
    arguments = (text, text.index(b"    1 W"), 1, has_percentages)
    assert len({scan_rows(*arguments, name) for name in available_backends()}) == 1


@pytest.mark.parametrize("joined", [b" -1002", b" -1100", b"  1127"])
def test_a_long_number_is_not_cut_into_two_fields(write, joined):
    text = psiblast_text("WW", np.ones((2, 20), int), np.ones((2, 20), int)).encode()
    start = text.index(b"    1 W")
    text = text[: start + 15] + joined + text[start + 21 :]
    assert len({scan_rows(text, start, 1, True, name) for name in available_backends()}) == 1
    with pytest.raises(InputError, match="row 1"):
        read_profiles(write("a", text))


def test_positions_that_fill_their_column(write):
    scores = random_profile(10_050)
    assert_array_equal(read_profiles(write("a", psiblast_text("A" * 10_050, scores)))[0], scores)


def test_every_profile_of_a_joined_file_is_read(write, small_blocks):
    joined = b"".join(path.read_bytes() for path in sorted(EXAMPLES.glob("pssm/*")))
    profiles = read_profiles([EXAMPLES / "pssm/P47295.pssm", write("all.pssm", joined)])[1:]
    assert profiles.ids == [f"all.{number}" for number in range(1, 9)]
    assert_array_equal(profiles.scores, read_profiles(EXAMPLES / "pssm").scores)
    lines = joined.count(b"\n")
    with pytest.raises(InputError, match=f"line {lines + 13}: position 11 follows 9"):
        read_profiles(write("bad.pssm", joined + b"".join(LINES[:12] + LINES[13:])))


def with_row_5(old, new):
    return b"".join([*LINES[:7], re.sub(old, new, LINES[7], count=1), *LINES[8:]])


DAMAGE = {
    "line 43: no footer": b"".join(LINES[:43]),
    "line 44: no footer": b"".join(LINES[:43]) + CLEAN,
    "line 44: truncated in row 41": b"".join(LINES[:43]) + LINES[43][:100],
    "line 8: truncated in row 5": with_row_5(rb" -\d", b""),
    "line 8: -I .* row 5, column A": with_row_5(rb"-\d", b"-I"),
    "line 8: 'nan' in row 5, column A": with_row_5(rb"-\d", b"nan"),
    "line 8: 400 .* not a percentage": with_row_5(rb"   0   0", b" 400   0"),
    "no rows": b"".join(LINES[:3]) + FOOTER.encode(),
    "line 3: expected a heading": CLEAN.replace(b" W  ", b" A  ", 1),
    "empty": b"",
    "a BLAST report": b"PSIBLAST 2.12.0+\n\nReference: ...",
    "column order is not stated": b"1\t" * 20 + b"\n",
}


@pytest.mark.parametrize("message", DAMAGE)
def test_damage_is_named(write, message):
    with pytest.raises(InputError, match=f"b.pssm.*{message}"):
        read_profiles([write("a.pssm", CLEAN), write("b.pssm", DAMAGE[message])])


def test_no_cut_gives_fewer_rows_in_silence(write):
    text = psiblast_text("MKV", SCORES, PERCENTAGES)
    for size in range(text.index("Lambda")):
        with pytest.raises(InputError):
            read_profiles(write("a.pssm", text[:size]))


def test_a_missing_footer_can_be_allowed(write):
    path = write("a.pssm", b"".join(LINES[:43]))
    assert_array_equal(read_profiles(path, allow_no_footer=True)[0], SCORES[:40])


def test_mixed_units_and_sources_are_reported():
    with pytest.warns(DataWarning, match=r"1 record from another search matrix.*pam30 \(0.294\)"):
        read_profiles([SAMPLES / "fragment.pssm", SAMPLES / "pam30.pssm"])
    with pytest.warns(DataWarning, match=r"1 record from another source .*psiblast.*A \(hhm"):
        mixed = read_profiles([SAMPLES / "pam30.pssm", SAMPLES / "A.hhm"])
    assert records_of(mixed[:1]) == [("pam30", SCORES.tolist())]
    assert (mixed.percentages[len(SCORES) :] == -1).all()


@pytest.mark.parametrize("field", ["{:3}", "{:4}"])
def test_every_backend_reads_a_damaged_field_as_the_free_layout_does(field, backend):
    """Rows of another spacing never meet the vectors, so they give the expected result."""
    scores, percentages = random_profile(2, 0, -20, 20), random_profile(2, 1, 0, 100)
    text = psiblast_text("WW", scores, percentages, field).encode()
    text = text[text.index(b"    1 W") :]
    for place in range(9, text.index(b"\n")):
        for byte in b" -019/:x\xb1":
            damaged = text[:place] + bytes([byte]) + text[place + 1 :]
            *found, _ = scan_rows(damaged, 0, 1, True, backend)
            *free, _ = scan_rows(damaged.replace(b"W ", b"W\t"), 0, 1, True, backend)
            assert found == free
