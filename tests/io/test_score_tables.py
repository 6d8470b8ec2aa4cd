import io
import re

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support.input_files import COLUMNS, SAMPLES, plain_psiblast, sample

from protlag import InputError, encode_batches, read_profiles, read_sequences

LETTERS, SCORES, PERCENTAGES = plain_psiblast(SAMPLES / "pam30.pssm")
CLEAN = sample("pam30.pssm").decode()
ROWS = [(n, letter, *row) for n, (letter, row) in enumerate(zip(LETTERS, SCORES, strict=True), 1)]


def table(heading, rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [heading, *rows])


@pytest.mark.parametrize("separator", "\t,;")
def test_psiblast_saved_again_by_a_spreadsheet(write, separator):
    text = re.sub(" +", separator, CLEAN)
    profiles = read_profiles(write("a.pssm", text))
    assert_array_equal(profiles[0], SCORES)
    assert_array_equal(profiles.percentages, PERCENTAGES)
    assert profiles.sequences[0] == LETTERS
    assert profiles.fields["gapped_lambda"][0] == 0.294
    with pytest.raises(InputError, match="no footer"):
        read_profiles(write("b.pssm", "".join(text.splitlines(True)[:20])))


FORMS = {
    "named": table(["pos", "residue", *COLUMNS], ROWS),
    "deeprank": table(
        ["pdbresi", "pdbresn", "seqresi", "seqresn", *COLUMNS, "IC"],
        [(2 * n, letter, n, letter, *row, 0.5) for n, letter, *row in ROWS],
        "  ",
    ),
    "unnamed": table(COLUMNS, ROWS, "\t"),
    "from pandas": table(["", *COLUMNS], [row[1:] for row in ROWS]),
    "other order": table([*COLUMNS[::-1], "aa"], [row[:0:-1] for row in ROWS], ";"),
    "title and total": "My profile\n\n"
    + table(["aa", *COLUMNS], [r[1:] for r in ROWS])
    + "Total,3",
}


@pytest.mark.parametrize("form", FORMS)
def test_any_table_headed_by_the_residues(write, form):
    profiles = read_profiles(write("a.txt", FORMS[form]))
    assert_array_equal(profiles[0], SCORES)
    assert (profiles.ids, profiles.sequences[0]) == (["a"], LETTERS)
    assert next(encode_batches("a.txt")).shape == (1, 2000)


def test_bare_columns_of_fractions(write):
    text = table(COLUMNS, SCORES / 4, ";").replace(".", ",")
    assert_array_equal(read_profiles(write("a.csv", text))[0], SCORES / 4)


def test_frequencies_are_refused_unless_called_scores(write):
    path = write("a.prof", table(["seq", *COLUMNS], [("W", *row) for row in PERCENTAGES / 100]))
    for read in (read_profiles, encode_batches):
        with pytest.raises(InputError, match="looks like frequencies"):
            list(read(path))
    with pytest.raises(InputError, match="holds profiles"):
        read_sequences(path)
    assert_array_equal(read_profiles(path, format="score-table")[0], PERCENTAGES / 100)


def test_sequences_beside_their_composition_are_still_sequences(write):
    path = write("a.csv", table(["id", "sequence", *COLUMNS], [("a", "MKV", *range(20))]))
    assert list(read_sequences(path)) == ["MKV"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table(["pos", "aa", *COLUMNS], ROWS[:3] + ROWS), "line 5: position 1 follows 3"),
        (table(["id", *COLUMNS], [("p1", *SCORES[0]), ("p2", *SCORES[1])]), "'p2' follows 'p1'"),
        (table(COLUMNS, SCORES) * 2, "a second profile starts here"),
        (FORMS["named"][:-20], "line 87: this row has"),
        (FORMS["named"].replace("-12", "high", 1), "line 2: 'high' in column D"),
    ],
)
def test_damage_is_named(write, text, message):
    with pytest.raises(InputError, match=message):
        read_profiles(write("a.csv", text))


@pytest.mark.parametrize(
    "text",
    [
        "Query  toy\nMatch_columns 11\n",
        "11\nNVSYLVIAHIY\n-2.03e+00\n",
        table(ROWS[0], ROWS[1:], " "),
    ],
)
def test_other_files_are_shown_with_what_is_read(write, text):
    for read in (read_profiles, lambda path: list(encode_batches(path, "pssm-dt"))):
        with pytest.raises(InputError, match=f"it starts '{text[:2]}.*reads PSI-BLAST"):
            read(write("a.txt", text))


def test_an_array_is_named(write):
    np.save(buffer := io.BytesIO(), SCORES)
    with pytest.raises(InputError, match="a numpy array"):
        read_profiles(write("a.npy", buffer.getvalue()))
