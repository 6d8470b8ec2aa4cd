"""Totals, units and doubtful columns in tables of scores, scales, sites and annotations."""

import tracemalloc

import numpy as np
import pytest
from support.generate import RESIDUES, random_sequence
from support.input_files import COLUMNS

from protlag import (
    Annotations,
    DataWarning,
    InputError,
    mutants,
    read_annotations,
    read_profiles,
    read_scales,
    windows,
)
from protlag.io import files

PROTEINS = {"p1": "MKVLAGHWRTYPEDLK", "p2": "GLFDIVKKVVGALGSL"}
SCORES = np.random.default_rng(0).integers(-5, 6, (20, 20))


def csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def scores_with(heading, cells, scores=SCORES):
    return [[heading, *COLUMNS], *([cell, *row] for cell, row in zip(cells, scores, strict=True))]


@pytest.mark.parametrize("name", ["", "Sum", "SD"])
def test_a_row_of_sums_is_no_position(write, name):
    rows = [*scores_with("pos", range(20)), [name, *SCORES.sum(axis=0)]]
    with pytest.warns(DataWarning, match="row of totals"):
        assert read_profiles(write("a.csv", csv(rows)))[0].tolist() == SCORES.tolist()


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([*scores_with("res", "MK" * 10), ["", *SCORES.mean(axis=0)]], "line 22.*no position"),
        (scores_with("id", [7] * 10 + [8] * 10), "'8' follows '7'"),
        (scores_with("", COLUMNS), "substitution matrix"),
        (scores_with("", COLUMNS[::-1], (SCORES + SCORES.T)[::-1]), "substitution matrix"),
    ],
)
def test_what_is_not_one_profile_is_refused(write, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_profiles(write("a.csv", csv(rows)))


def test_a_deep_alignment_is_read_in_pieces(write, monkeypatch):
    rows = [random_sequence(200, seed) for seed in range(50)] * 100
    text = "".join(f">s{n}\n{row[:99]}{'ak' * (n % 3)}{row[99:]}\n" for n, row in enumerate(rows))
    whole = read_profiles(write("a.a3m", text))[0]
    monkeypatch.setattr(files, "BLOCK_SIZE", len(text) // 30)
    tracemalloc.start()
    in_pieces = read_profiles("a.a3m")[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_allclose(in_pieces, whole, rtol=0, atol=1e-10)
    assert peak < 4 * len(text)
    with pytest.raises(InputError, match="line 10001, record 'cut': 3 match columns"):
        read_profiles(write("a.a3m", text + ">cut\nMKV\n"))


def scales(*names):
    return [["name", *RESIDUES], *([name, *range(5, 25)] for name in names)]


@pytest.mark.parametrize("turn", [list, lambda rows: zip(*rows, strict=True)])
def test_statistics_follow_the_scales(write, turn):
    with pytest.warns(DataWarning, match="3 scales left out.*Min, Max, SD"):
        assert list(read_scales(write("a.csv", csv(turn(scales("h", "Min", "Max", "SD")))))) == [
            "h"
        ]
    path = write("a.csv", csv(turn(scales("Min", "Max", "h"))))
    assert list(read_scales(path)) == ["Min", "Max", "h"]


def test_a_scale_that_starts_with_a_hash_does_not_vanish(write):
    with pytest.raises(InputError, match="line 3: '#Hbonds' could be a scale or a comment"):
        read_scales(write("a.csv", csv(scales("h", "#Hbonds"))))
    assert list(read_scales(write("a.csv", csv(scales("h", "# Hbonds"))))) == ["h"]


@pytest.mark.parametrize("units", [[], [["", "", "kcal"]], [["unit", "-", "kJ/mol"]]])
def test_row_numbers_and_units_are_no_scale(write, units):
    rows = [["aa", "index", "h"], *units, *([a, n + 1, n / 2] for n, a in enumerate(RESIDUES))]
    expected = {a: n / 2 for n, a in enumerate(RESIDUES)}
    assert read_scales(write("a.csv", csv(rows))) == {"h": expected}


def frame(heading, *rows):
    return pytest.importorskip("pandas").DataFrame(rows, columns=heading.split(","))


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("id,site,residue", (5, "A")),
        ("id,pos,aa", (5, "Ala")),
        ("id,site,position", ("A5", 5)),
        ("id,site,position", ("VLAGH", 5)),
    ],
)
def test_columns_of_sites_that_agree(heading, row):
    assert list(windows(PROTEINS, 5, sites=frame(heading, ("p1", *row)))) == ["VLAGH"]


@pytest.mark.parametrize(
    ("heading", "row", "cause"),
    [
        ("id,site,residue", (5, "K"), "K5 does not fit"),
        ("id,site,aa", ("A5", "K"), "A5 does not fit the residue in its row"),
        ("id,site,position", (1, 5), "'site' and 'position' could each"),
        ("id,site,label,Label", (5, 1, 0), "two columns are called 'label'"),
    ],
)
def test_columns_of_sites_that_disagree(heading, row, cause):
    with pytest.raises(InputError, match=cause):
        windows(PROTEINS, 5, sites=frame(heading, ("p1", *row)))


def test_columns_of_mutants_must_agree():
    with pytest.raises(InputError, match="'mutant' and 'mutation' could each"):
        mutants(PROTEINS, frame("id,mutant,mutation", ("p1", "K2A", "V3L")))
    assert mutants(PROTEINS, frame("id,mutant,aa", ("p1", "K2A", "A"))).ids == ["p1/K2A"]


def test_units_above_the_sites_are_passed_over():
    sites = frame("id,site,label", ("", "-", "(%)"), ("p1", 5, 20))
    assert list(windows(PROTEINS, 5, sites=sites)) == ["VLAGH"]


def test_a_total_under_the_sites_is_left_out():
    with pytest.warns(DataWarning, match="left out, as a total"):
        assert list(windows(PROTEINS, 5, sites=frame("id,site", ("p1", 5), ("Total", 1)))) == [
            "VLAGH"
        ]


ONE, TWO = "GO:0005524", "GO:0005737"


@pytest.mark.filterwarnings("ignore::protlag.DataWarning")
@pytest.mark.parametrize(
    "text",
    [
        f"id\tterms\np1\t{ONE} {TWO}\np2\tnan\n",
        f"id\tterms\np1\t['{ONE}', '{TWO}']\np2\t[]\n",
        f'id\tterms\np1\tc("{ONE}", "{TWO}")\np2\tNone\n',
        f"id\tterms\np1\t[{ONE}, {TWO}]\nTotal\t2\n",
        f"id,term,qualifier\np1,{ONE},enables\np1,{TWO},\np2,{ONE},NOT|enables\n",
        f"EntryID\tterm\taspect\np1\t{ONE}\tMFO\np1\t{TWO}\tCCO\n",
    ],
)
def test_annotations_as_people_save_them(write, text):
    terms = Annotations(read_annotations(write("a.tsv", text)))
    assert (terms.vocabulary, terms(PROTEINS).tolist()) == ((ONE, TWO), [[1, 1], [0, 0]])


def test_a_term_without_an_id_is_refused(write):
    with pytest.raises(InputError, match=f"line 3: '{TWO}' has no id"):
        read_annotations(write("a.csv", f"id,term\np1,{ONE}\n,{TWO}\n"))


@pytest.mark.parametrize("missing", [None, np.nan, [np.nan]])
def test_a_missing_value_in_memory_is_no_term(missing):
    terms = Annotations({"p1": f"{ONE};{TWO}", "p2": missing})
    with pytest.warns(DataWarning, match="no annotation"):
        assert terms(PROTEINS).tolist() == [[1, 1], [0, 0]]
