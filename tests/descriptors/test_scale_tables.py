import pytest
from support.generate import RESIDUES, random_sequence
from support.recorded import assert_close

from protlag import SOCN, InputError, Moran, ParameterError, read_matrix, read_scales
from protlag.tables import read_numbers

SCALES = {name: read_numbers("protein_scales")[name] for name in ("hydrophobicity", "pI")}
ACROSS = [["property", *RESIDUES], *([name, *map(str, row)] for name, row in SCALES.items())]
DOWN = list(map(list, zip(*ACROSS, strict=True)))
SEQUENCE = random_sequence(80)


def text_of(rows, delimiter="\t"):
    return "".join(delimiter.join(row) + "\n" for row in rows)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "mine.csv").write_text(text, "utf-8", newline="")
        return tmp_path / "mine.csv"

    return save


@pytest.mark.parametrize(
    "rows", [ACROSS, DOWN, DOWN[:1] + DOWN[:0:-1]], ids=["across", "down", "up"]
)
@pytest.mark.parametrize(
    "write",
    [
        text_of,
        lambda rows: "\ufeff" + text_of(rows, ",").replace("\n", "\r\n"),
        lambda rows: text_of(rows, ";").replace(".", ","),
        lambda rows: "My scales\n\n# a comment\n" + text_of(rows) + "\nSource: a book\n",
        lambda rows: text_of([rows[0][1:], *rows[1:]], "\t"),
        lambda rows: text_of([[c.lower() if len(c) == 1 else c for c in row] for row in rows]),
        lambda rows: text_of([[*row[1:], row[0]] for row in rows]),
    ],
    ids=["tsv", "excel", "decimal commas", "title and note", "from R", "lower case", "names last"],
)
def test_scales_as_people_save_them(saved, rows, write):
    found, expected = Moran(3, read_scales(saved(write(rows)))), Moran(3, list(SCALES))
    assert found.columns == expected.columns
    assert_close(found(SEQUENCE), expected(SEQUENCE), 0)


def test_scales_on_both_sides_of_the_residues_but_not_row_numbers_or_units(saved):
    rows = [[str(n or "no."), a, residue, b] for n, (residue, a, b) in enumerate(DOWN)]
    found = read_scales(saved(text_of([rows[0], ["-"] * 4, *rows[:0:-1]])))
    assert found == {name: dict(zip(RESIDUES, row, strict=True)) for name, row in SCALES.items()}


def test_a_bare_column_is_named_after_its_file(saved):
    path = saved(text_of([row[:2] for row in DOWN[1:]]))
    assert read_scales(path) == {"mine": dict(zip(RESIDUES, SCALES["hydrophobicity"], strict=True))}


def test_the_row_of_a_matrix_is_the_earlier_residue(saved):
    rows = [[a, *map(str, row)] for a, row in read_numbers("schneider-wrede").items()]
    matrix = read_matrix(saved(text_of([["", *RESIDUES], *reversed(rows)], ",")))
    assert_close(SOCN(matrix=matrix)(SEQUENCE), SOCN()(SEQUENCE), 0)
    with pytest.raises(InputError, match="no row for A"):
        read_matrix(saved(text_of([["", *RESIDUES], *rows[1:]])))


@pytest.mark.parametrize("rows", [ACROSS, DOWN], ids=["across", "down"])
@pytest.mark.parametrize(
    ("cell", "error", "message"),
    [
        ("NA", ParameterError, "scale 'pI' has missing values, for C"),
        ("high", InputError, "line 3: 'high' is not a number"),
        ("5\t02", InputError, "line 3: .* cells, where"),
        ("5,020", InputError, "could mark thousands"),
    ],
)
def test_a_bad_cell_is_named(saved, rows, cell, error, message):
    with pytest.raises(error, match=message):
        Moran(3, read_scales(saved(text_of(rows).replace("5.02", cell))))


@pytest.mark.parametrize("rows", [ACROSS, DOWN], ids=["across", "down"])
@pytest.mark.parametrize("corner", ["#", "# name"])
def test_a_heading_may_start_with_a_hash(saved, rows, corner):
    found = read_scales(saved("# my scales\n" + text_of([[corner, *rows[0][1:]], *rows[1:]])))
    assert found == {name: dict(zip(RESIDUES, row, strict=True)) for name, row in SCALES.items()}


@pytest.mark.parametrize(
    "turn", [list, lambda rows: zip(*rows, strict=True)], ids=["across", "down"]
)
def test_a_total_is_no_scale_and_an_empty_scale_is_refused(saved, turn):
    assert list(read_scales(saved(text_of(turn([*ACROSS, ["Total", *["1"] * 20]]))))) == [*SCALES]
    with pytest.raises(InputError, match="'bulk' has no values"):
        read_scales(saved(text_of(turn([*ACROSS, ["bulk", *[""] * 20]]))))
