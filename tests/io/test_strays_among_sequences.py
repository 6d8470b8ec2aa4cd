"""Titles, labels, totals and padding are never encoded, and no record is lost among them."""

import itertools
import warnings

import pytest
from support.generate import RESIDUES, random_sequence

from protlag import DataWarning, InputError, as_sequences, read_sequences

A, B, C = "MKVLAGHWRTYPEDLK", "GLFDIVKKVVGALGSL", "FLPLIAGLAANFLPKI"


def fasta(texts):
    return "".join(f">p{number}\n{text}\n" for number, text in enumerate(texts))


@pytest.fixture(params=["fasta", "table", "strings"])
def read(request, write):
    """The same texts, by each way in."""

    def read(texts, **options):
        if request.param == "strings":
            return list(as_sequences(texts, **options))
        table = "sequence,label\n" + "".join(f"{text},1\n" for text in texts)
        text = fasta(texts) if request.param == "fasta" else table
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            return list(read_sequences(write("a.txt", text), **options))

    return read


@pytest.mark.parametrize("case", [str.upper, str.lower])
@pytest.mark.parametrize("above", [1, 20, 300])
@pytest.mark.parametrize(("heading", "rest"), [("sequence", ""), ("sequence,label", ",1")])
def test_rows_above_a_heading_are_not_lost(write, case, above, heading, rest):
    path = write("a.csv", f"{case(A)}{rest}\n" * above + f"{heading}\n{case(B)}{rest}\n")
    with pytest.raises(InputError, match=r"the heading is on line|'sequence' is words"):
        read_sequences(path)


@pytest.mark.parametrize("title", ["AMP", "TABLE S1", "SUPPLEMENT", f"# {A}"])
def test_a_title_in_capitals_is_still_passed_over(write, title):
    assert list(read_sequences(write("a.csv", f"{title}\nsequence\n{A}\n"))) == [A]


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_short_peptides_may_spell_words(read, case):
    peptides = ["VPP", "STD", "AVG", "MEAN", "SD", "NA", "NAN", "MIN", "STR", "TEST", "VY"]
    assert read(list(map(case, peptides))) == peptides


@pytest.mark.parametrize("word", ["mean", "Std", "TOTAL", "AVERAGE"])
def test_a_total_is_left_out_with_a_warning(write, word):
    with pytest.warns(DataWarning, match=f"1 row left out, as a total.*: {word}"):
        assert list(read_sequences(write("a.csv", f"seq,mic\n{A},1\n{B},3\n{word},2\n"))) == [A, B]


@pytest.mark.parametrize("word", ["MEAN", "SD", "NA"])
def test_a_word_far_shorter_than_the_peptides_is_in_doubt(write, word):
    path = write("a.csv", f"seq,mic\n{A},1\n{B},3\n{word},2\n")
    with pytest.raises(InputError, match=f"line 4.*'{word}'.*alphabet='protein'"):
        read_sequences(path)
    assert list(read_sequences(path, alphabet="protein")) == [A, B, word]


def test_quotes_tell_the_missing_value_of_r_from_a_dipeptide(write):
    text = '"seq","y"\n"VY",1\n"NA",0\n"IW",1\n'
    assert list(read_sequences(write("a.csv", text))) == ["VY", "NA", "IW"]
    with pytest.raises(InputError, match=r"line 3.*'NA' is a missing value"):
        read_sequences(write("a.csv", text.replace('"NA"', "NA")))


def test_nan_among_long_sequences_in_small_letters_is_missing(read):
    with pytest.raises(InputError, match="'nan' is a missing value"):
        read([A.lower(), "nan", B.lower()])


@pytest.mark.parametrize(
    "word", ["Test set", "Negatives", "NEGATIVE", "peptide", "string", "Melittin", "aurein"]
)
def test_words_among_sequences_are_refused(read, word):
    with pytest.raises(InputError, match=f"'{word}' is words"):
        read([A, word, B])


@pytest.mark.parametrize("text", ["kllkllkk", "Glfdivkk", "RRAsVAGK", "DEVdGAKL", "VKVpPTKV"])
def test_small_letters_may_be_residues(read, text):
    assert read([A, text, B]) == [A, text.upper(), B]


@pytest.mark.parametrize("case", [str.upper, str.lower])
@pytest.mark.parametrize("title", ["Negative samples", "Negative", "Test set", "NEGATIVES"])
def test_a_title_between_records_is_not_glued_on(write, case, title):
    protein = "\n".join(case(random_sequence(60, seed)) for seed in range(3))
    with pytest.raises(InputError, match=f"line 6, record 'p0': '{title}' is words"):
        read_sequences(write("a.fa", fasta([f"{protein}\n\n{title}", case(B)])))


@pytest.mark.parametrize("label", ["\nAMP", "\tAMP", " AMP", "\npositive"])
@pytest.mark.parametrize("length", [16, 20])
def test_a_constant_label_is_not_glued_on(write, label, length):
    texts = [random_sequence(length, seed) + label for seed in range(4)]
    with pytest.raises(InputError, match=f"'{label.strip()}', which looks like a label"):
        read_sequences(write("a.fa", fasta(texts)))


@pytest.mark.parametrize("tag", ["LEHHHHHH", "GGGGS" * 12])
def test_a_tag_that_all_wrapped_records_share_is_residues(write, tag):
    texts = [random_sequence(60, seed) for seed in range(4)]
    batch = read_sequences(write("a.fa", fasta(f"{text}\n{tag}" for text in texts)))
    assert list(batch) == [text + tag for text in texts]


@pytest.mark.parametrize("states", ["PN", "NB", "TL", ".*"])
@pytest.mark.parametrize("length", [9, 21, 40, 61])
def test_unknown_states_under_windows_are_not_glued_on(write, states, length):
    texts = [random_sequence(length, seed) for seed in range(6)]
    lines = [(states[0] * n).ljust(length, states[1]) for n in range(2, 8)]
    path = write("a.fa", fasta(map("\n".join, zip(texts, lines, strict=True))))
    with pytest.raises(InputError, match=r"line 3.*line of states"):
        read_sequences(path)
    assert list(read_sequences(path, format="annotated-fasta")) == texts


@pytest.mark.parametrize("window", ["##MKSLA", "#MKSLAG"])
@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("form", ["seq\n{}\n{}\n{}", "{},1\n{},0\n{},1", ">a\n{}\n>b\n{}\n>c\n{}"])
def test_a_window_padded_with_hashes_is_no_comment(write, window, place, form):
    windows = ["KVLSAGH", "KVLSAGW"]
    windows.insert(place, window)
    with pytest.raises(InputError, match="if it pads a window, write - for it"):
        read_sequences(write("a.txt", form.format(*windows)))


@pytest.mark.filterwarnings("ignore::protlag.DataWarning")
def test_padding_keeps_its_place_however_late_it_comes(read):
    assert read([A] * 2000 + ["---" + B[3:]])[-1] == "XXX" + B[3:]


def test_a_final_star_that_fills_a_window_is_kept(read):
    windows = ["KVLSAG*", "KVLSA**", "**MKSLA", "KVLSAGH"]
    assert read(windows) == windows
    assert read([A + "*", B + "*"]) == read([A + "*", B]) == [A, B]


@pytest.mark.parametrize(
    "text", ["AcKLLK", "KLLKNleKK", "RRApSVAGK", "pEHWSYGLRPG", "PEPTIDEoxMK", "KLLKAibLLKK"]
)
def test_a_modification_without_a_hyphen_is_refused_until_the_alphabet_is_stated(read, text):
    with pytest.raises(InputError, match=r"modified peptide.*alphabet='protein'"):
        read([A, text])
    assert read([A, text], alphabet="protein") == [A, text.upper()]


@pytest.mark.parametrize(("text", "cause"), [("KLLK-dK-LLKK", "'dK'"), ("K.PEPTIDE.-", "flanking")])
def test_other_notations_are_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read([A, text])


@pytest.mark.filterwarnings("ignore::protlag.DataWarning")
@pytest.mark.parametrize("row", ["Mk-VLAGHW", "Mka-LAGHW"])
def test_small_letters_in_an_alignment_are_no_modification(read, row):
    assert read(["MKVLAG-HW", row]) == ["MKVLAGHW", row.replace("-", "").upper()]


@pytest.mark.parametrize(
    "text", [f"{A}\n{B}", f"{A}\n{B[:9]}", f"{A}\tAMP", "\n".join([A[:9]] * 3), f"{A * 9}\n{B}"]
)
def test_several_sequences_in_one_string_or_cell_are_not_joined(write, text):
    with pytest.raises(InputError, match="several sequences"):
        as_sequences(text)
    with pytest.raises(InputError, match=r"line 2.*several sequences"):
        read_sequences(write("a.csv", f'id,seq\na,"{text}"\n'))
    assert as_sequences(text, alphabet="protein")[0] == "".join(text.split())


@pytest.mark.parametrize("width", [10, 25, 60, 64, 200])
def test_a_string_may_be_wrapped(width):
    protein = random_sequence(333)
    lines = (f"  {protein[start : start + width]}\n" for start in range(0, 333, width))
    assert as_sequences("\n" + "".join(lines))[0] == protein


def test_the_fields_of_one_record_are_not_ids():
    with pytest.raises(InputError, match="fields of one record"):
        as_sequences({"name": "magainin", "sequence": A})
    assert as_sequences({"peptide": A, "protein": B}).ids == ["peptide", "protein"]


@pytest.mark.parametrize(
    ("headers", "label", "labels"),
    [
        (["a|Cell membrane", "b|Cell wall"], "header:2+", ["Cell membrane", "Cell wall"]),
        (["a|enzyme Peptide hydrolase", "b|enzyme Lyase|x"], "header", ["enzyme", "enzyme"]),
        (["a|1 from a frog", "b|0 from a toad"], "header", ["1", "0"]),
        (["a|pos from a frog", "b|neg"], "header", ["pos", "neg"]),
        (["a|Homo sapiens|1", "b|Mus|0"], "header:3", ["1", "0"]),
    ],
)
def test_a_label_may_have_several_words(write, headers, label, labels):
    batch = read_sequences(write("a.fa", "".join(f">{h}\n{A}\n" for h in headers)), label=label)
    assert (batch.ids, batch.labels.tolist()) == (["a", "b"], labels)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"seq\ty\n1\t{A}\t1\n2\t{B}\t0\n", {"label": "y"}),
        (f'"x" "y"\n"1" "{A}" 1\n"2" "{B}" 0\n', {"label": "y", "sequence_column": "x"}),
        (f",0,1\n1,{A},1\n2,{B},0\n", {"label": "1"}),
    ],
)
def test_tables_as_r_and_pandas_write_them(write, text, options):
    batch = read_sequences(write("a.txt", text), **options)
    assert (batch.ids, list(batch), batch.labels.tolist()) == (["1", "2"], [A, B], ["1", "0"])


@pytest.mark.parametrize("options", [{}, {"sequence_column": "1"}])
def test_names_on_lines_of_their_own_are_not_encoded(write, options):
    with pytest.raises(InputError, match="put '>' before each name"):
        read_sequences(write("a.txt", f"magainin\n{A}\ndefensin\n{B}\n"), **options)


@pytest.mark.parametrize(
    "lines", [list(map("".join, itertools.product(RESIDUES, repeat=2))), [" ".join(A), " ".join(C)]]
)
def test_lists_of_dipeptides_and_of_spaced_residues(write, lines):
    batch = read_sequences(write("a.txt", "\n".join(lines)))
    assert list(batch) == [line.replace(" ", "") for line in lines]


@pytest.mark.parametrize("text", [f"{A},1\nKLLK-NH2,0\n{B},0\n", f"Ac-KLLK-NH2\n{A}\n{B}\n"])
def test_a_modified_peptide_is_named_in_a_table_without_a_heading(write, text):
    with pytest.raises(InputError, match="is a modified peptide"):
        read_sequences(write("a.txt", text))


@pytest.mark.filterwarnings("error")
def test_merged_cells_give_their_value_to_each_row():
    pytest.importorskip("python_calamine")
    workbook = pytest.importorskip("openpyxl").Workbook()
    rows = [["My assay"], ["sequence", "label", "MIC"], [None, None, "E. coli"]]
    for row in [*rows, [A, "active", 1], [B, None, 2], [C, "other", 3]]:
        workbook.active.append(row)
    for cells in ("A1:C1", "A2:A3", "B2:B3", "B4:B5"):
        workbook.active.merge_cells(cells)
    workbook.save("a.xlsx")
    batch = read_sequences("a.xlsx", label="label")
    assert (list(batch), batch.labels.tolist()) == ([A, B, C], ["active", "active", "other"])


def test_few_labels_that_share_their_first_word_are_in_doubt(write):
    path = write(
        "a.fa", "".join(f">p{n}|Cell {'wall' if n % 2 else 'tip'}\n{A}\n" for n in range(8))
    )
    with pytest.raises(InputError, match=r"'header:2\+' for all"):
        read_sequences(path, label="header")
    assert set(read_sequences(path, label="header:2").labels) == {"Cell"}
    assert set(read_sequences(path, label="header:2+").labels) == {"Cell wall", "Cell tip"}


def test_a_description_that_many_records_share_is_no_label(write):
    headers = (f">p{n}|{'enzyme' if n % 2 else 'other'} Protein {n // 3}" for n in range(300))
    path = write("a.fa", "".join(f"{header}\n{A}\n" for header in headers))
    assert set(read_sequences(path, label="header").labels) == {"enzyme", "other"}
