import csv

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support.generate import RESIDUES
from support.input_files import COLUMNS

from protlag import InputError, as_sequences, read_profiles, read_scales, read_sequences
from protlag.cli import main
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
        ("id,sequence\na,NULL\n", "'NULL' is a missing value"),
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


PEPTIDES = ["MPDSNVWQ", "VRGFAMG", "GGMVEVVPMR"]
NO_HEADING = {
    "one per line": "{0}\n{1}\n\n{2}\n",
    "under a title": "My peptides\n{0}\n{1}\n{2}",
    "with values": "{0},53.52\n{1},296.87\n{2},\n",
    "after labels": "1\t{0}\n0\t{1}\n1\t{2}\n",
    "with blanks": "{0} 1\n{1} 0\n{2} 1\n",
    "with words": "{0};active\n{1};other\n{2};active\n",
    "with a comment": "# sequence, as exported\n{0}\n{1}\n{2}\n",
}


@pytest.mark.parametrize("form", NO_HEADING)
def test_a_table_without_a_heading_keeps_its_first_row(write, form):
    batch = read_sequences(write("a.txt", NO_HEADING[form].format(*PEPTIDES)))
    assert (batch.ids, list(batch)) == (["0", "1", "2"], PEPTIDES)


def test_columns_without_a_heading_are_chosen_by_number(write):
    path = write("a.csv", "a1,MKVLAGHWR,GHWRT,1\na2,PEPTIDE,WRTYE,0\n")
    with pytest.raises(InputError, match="if it is data, give '2' or '3'"):
        read_sequences(path)
    with pytest.raises(InputError, match=r"not a heading.*sequence_column='2'"):
        read_sequences(path, sequence_column="MKVLAGHWR")
    batch = read_sequences(path, sequence_column="2", label="4")
    assert (batch.ids, list(batch)) == (["a1", "a2"], ["MKVLAGHWR", "PEPTIDE"])
    assert batch.labels.tolist() == ["1", "0"]


def test_a_wrapped_sequence_without_a_header_is_not_taken_for_a_list(write):
    path = write("a.txt", "MKVLAGHWRT" * 6 + "\n" + "MKVLA\n")
    with pytest.raises(InputError, match="parts of a wrapped sequence"):
        read_sequences(path)
    assert len(read_sequences(path, format="table")) == 2


def test_a_row_of_data_is_never_the_heading(write):
    path = write("a.csv", "name,type,residues\na,peptide,MKVLA\nb,peptide,GHW\n")
    with pytest.raises(InputError, match="give 'residues' as sequence_column"):
        read_sequences(path)
    assert list(read_sequences(path, sequence_column="residues")) == ["MKVLA", "GHW"]
    with pytest.raises(InputError, match="no column called 'sequence' among 'Feature'"):
        read_sequences(write("b.csv", "Feature,Family\nf_1,Sequence\nf_2,Sequence\nf_3,Profile\n"))


@pytest.mark.parametrize(
    "text", ['sequence\nMKV\n""\n\nGHW\n', "id,sequence,label\n0,MKV,1\n,,0\n,,\n2,GHW,1\n"]
)
def test_a_missing_sequence_keeps_its_row(write, text):
    batch = read_sequences(write("a.csv", text))
    assert (list(batch), batch.ids[2]) == (["MKV", "", "GHW"], "2")


@pytest.mark.parametrize(
    "row",
    ["# checked twice, see email", "#checked,twice", ",Average", ",TOTAL:", "Mean,", " # a, b"],
)
def test_comments_and_totals_are_not_encoded(write, row):
    batch = read_sequences(write("a.csv", f"id,sequence\n#1,MKV\nb,MEAN\n{row}\n"))
    assert (batch.ids, list(batch)) == (["#1", "b"], ["MKV", "MEAN"])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,sequence,label\na,GHW,1\nb,MKV", {}, "line 3, record 'b'.*cut short"),
        ("id,sequence,label\nb,MKV\na,GHW,1\n", {"label": "label"}, "line 2.*cut short"),
        ("peptide,protein_sequence\nMKV,GHWMKV\n", {}, "'peptide' and 'protein_sequence' could"),
        ("seq,Label,label \nMKV,1,0\n", {"label": "LABEL"}, "could be 'Label' and 'label'"),
        ("seq,label,label\nMKV,1,0\n", {"label": "label"}, "two columns are called 'label'"),
        ("sequence\nMKV\n#NAME?\n", {}, "line 3.*'#' has no place"),
        ("seq,ss\n" + "M,H\nK,E\n" * 9, {}, "each row has one residue"),
    ],
)
def test_what_is_in_doubt_is_refused(write, text, options, message):
    with pytest.raises(InputError, match=message):
        read_sequences(write("a.csv", text), **options)


def test_a_column_of_names_does_not_rival_the_sequences(write):
    path = write("a.csv", "peptide,sequence\nLL-37,LLGDFFRK\nMelittin,GIGAVLKV\n")
    assert list(read_sequences(path)) == ["LLGDFFRK", "GIGAVLKV"]


def test_a_frame_with_two_columns_of_sequences_is_refused():
    pandas = pytest.importorskip("pandas")
    with pytest.raises(InputError, match="pass the one to encode"):
        as_sequences(pandas.DataFrame({"peptide": ["MKV"], "protein_sequence": ["GHWMKV"]}))


def test_a_flag_of_reading_takes_one_value(write, capsys):
    with pytest.raises(SystemExit):
        main(["encode", write("a.csv", "seq,a,b\nMKV,1,0\n"), "--label", "a", "--label", "b"])
    assert "--label is given twice" in capsys.readouterr().err


def save_workbook(path, **sheets):
    pytest.importorskip("python_calamine")
    workbook = pytest.importorskip("openpyxl").Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def test_a_workbook_reads_as_its_csv():
    rows = [["My assay"], [], ["id", "sequence", "mic"], [7, "MKVLA", 0.1], ["b", "GHW", 2]]
    path = save_workbook("a.xlsx", notes=[["made", "today"], ["by", "us"]], data=rows)
    batch = read_sequences(path, label="mic")
    assert (batch.ids, list(batch)) == (["7", "b"], ["MKVLA", "GHW"])
    assert batch.labels.tolist() == ["0.1", "2"]
    with pytest.raises(InputError, match="line 6, record 'c'"):
        read_sequences(save_workbook("b.xlsx", data=[*rows, ["c", "#NAME?", 1]]))


def test_one_of_several_sheets_is_chosen_by_name():
    path = save_workbook("a.xlsx", train=[["seq"], ["MKV"]], test=[["seq"], ["GHW"]])
    with pytest.raises(InputError, match=r"'train', 'test' could be meant.*--sheet"):
        read_sequences(path)
    assert list(read_sequences(path, sheet="test")) == ["GHW"]


def test_scales_and_scores_come_from_workbooks_too():
    path = save_workbook("a.xlsx", data=[["residue", *RESIDUES], ["W", *range(-10, 10)]])
    assert read_scales(path) == {"W": dict(zip(RESIDUES, range(-10, 10), strict=True))}
    assert read_profiles(path)[0].tolist() == [[RESIDUES.index(a) - 10 for a in COLUMNS]]
