import csv

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from protlag import InputError, read_sequences
from protlag.io.delimited import read_delimited

FORMS = {
    "csv": "id,sequence,label\np1,MKVLA,1\np2,GHW,0\n",
    "uniprot": "Entry\tLabel\tNames\tSequence\np1\t1\ta, b; c\tMKVLA\np2\t0\td, e; f\tGHW\n",
    "excel": '\ufeffID;Sequence;label;\r\np1;"MKV\nLA";1;\r\n;;;\r\np2;"GHW";0;\r\n',
    "hint": "sep=;\nid;sequence;label\np1;MKVLA;1\np2;GHW;0",
    "title": "My peptides,,\n# exported\n\nid,sequence,label\np1,MKVLA,1\n# x\np2,GHW,0\n",
    "units and total": "id,sequence,label\n-,,%\np1,MKVLA,1\np2,GHW,0\nTotal,,1\n",
    "blanks": 'name , protein_sequence, label\rp1 , "mkvla*", 1\rp2, GHW , 0\r',
    "row names": '"","seq","label"\n"p1","MKVLA",1\n"p2","GHW",0\n',
    "aligned": "id  sequence label\np1  MKVLA    1 \np2  GHW      0\n",
    "joined": "id,sequence,label\np1,MKVLA,1\n\ufeffid,sequence,label\np2,GHW,0\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_forms(write, form):
    batch = read_sequences(write("table.txt", FORMS[form]), label="label")
    assert (batch.ids, list(batch)) == (["p1", "p2"], ["MKVLA", "GHW"])
    assert batch.labels.tolist() == ["1", "0"]


def test_columns_can_be_named(write):
    path = write("a.csv", "id,key,Heavy chain,sequence\n1,007,MKV,W\n")
    batch = read_sequences(path, id_column="key", sequence_column="heavy_chain")
    assert (batch.ids, list(batch), batch.labels) == (["007"], ["MKV"], None)


def test_rows_without_ids_are_numbered_across_batches(write, small_blocks):
    batch = read_sequences(write("a.csv", "sequence\n" + "MKV LA\n" * 5000))
    assert (batch.ids, set(batch)) == (list(map(str, range(5000))), {"MKVLA"})


def test_an_empty_cell_keeps_its_row(write):
    assert list(read_sequences(write("a.csv", "id,seq\na,\nb,MKV\n"))) == ["", "MKV"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,chain\na,MKV\n", "no column called 'sequence' among 'id', 'chain'"),
        ("id,sequence\n", "no rows"),
        ("sequence,sequence\nM,K\n", "line 1: two columns"),
        ("id,sequence\na,b,MKV\n", "line 2, record 'a': .* this row has 3"),
        ("id,sequence\na,MKV\nb\n", "line 3, record 'b': .* this row has 1"),
        ('id,sequence\na,"MKV\nb,LA\n', "line 2: the quotes"),
        ("id,sequence\na,nan\n", "'nan' is a missing value"),
        ("id,sequence\na,12\n", "'12' is not a sequence"),
        ("id,sequence\na,M(ox)K\n", r"'\(' has no place"),
    ],
)
def test_damage_is_named(write, text, message):
    with pytest.raises(InputError, match=message):
        read_sequences(write("a.csv", text))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("aa;x\n\nA;1,8\nC;2,5\n", [(1, ["aa", "x"]), (3, ["A", "1,8"]), (4, ["C", "2,5"])]),
        ('"x"\n"A" 1.8\n"C" 2.5\n', [(1, ["x"]), (2, ["A", "1.8"]), (3, ["C", "2.5"])]),
        ("Mine, 2020\nA  1\nC  2\n", [(1, ["Mine,", "2020"]), (2, ["A", "1"]), (3, ["C", "2"])]),
    ],
)
def test_read_delimited(write, text, rows):
    assert list(read_delimited(write("a.txt", text))) == rows


@given(
    st.lists(st.lists(st.text('ab,;"\r\né', max_size=3), min_size=2, max_size=2), max_size=4),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
@example([["a", "b,;"], ["", "é"]], csv.QUOTE_ALL)
@example([["a", "b,;"], ["b", ""]] * 400, csv.QUOTE_MINIMAL)
@example([["a", "b"]] * 900 + [["a\nb", '"']], csv.QUOTE_MINIMAL)
def test_what_csv_writes_is_read_back(small_blocks, rows, quoting):
    rows = [["x", "y"]] * 5 + rows
    with open("a.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=quoting).writerows(rows)
    stripped = [[cell.strip() for cell in row] for row in rows]
    assert [cells for _, cells in read_delimited("a.csv")] == list(filter(any, stripped))
