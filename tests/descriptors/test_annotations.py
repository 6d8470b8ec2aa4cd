import pickle

import pytest

import protlag
from protlag import Annotations, DataWarning, InputError, ParameterError, read_annotations

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")

PROTEINS = {"sp|P1|ONE": "MKV", "P2": "MKL", "P3": "MKA"}
GO1, GO2 = "GO:0000001", "GO:0000002"


def tabbed(*rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def match(name, signature, *optional):
    description = '"odd" 5\' domain'
    return (
        name,
        "0f" * 16,
        "3",
        "Pfam",
        signature,
        description,
        "1",
        "3",
        "-",
        "T",
        "today",
        *optional,
    )


def gaf(name, qualifier, term):
    return "UniProtKB", name, "gene", qualifier, term, *["x"] * 10, "", ""


INTERPROSCAN = tabbed(
    match("P1", "PF1", "IPR1", "a", f"{GO1}(InterPro)|{GO2}(PANTHER)|{GO1}(PANTHER)", "-"),
    match("P1", "PF2", "IPR1", "a", GO1),
    match("P1", "PF3", "-", "-"),
    match("P2", "PF3"),
)
GAF = "!gaf-version: 2.2\n" + tabbed(
    *(gaf("P1", "enables", term) for term in (GO1, GO1, GO2)), gaf("P2", "NOT|enables", GO2)
)


def table_of(tmp_path, text):
    (tmp_path / "table").write_text(text, "utf-8", newline="")
    return read_annotations(tmp_path / "table")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        (INTERPROSCAN, "go"),
        (GAF, None),
        ("\ufeff" + GAF.replace("\n", "\r\n"), None),
        (f"P1\t{GO1}\nP1\t{GO2}\nP1\t{GO1}\n", None),
        (f'Entry,Gene Ontology IDs\nP1,"{GO1}; {GO1}; {GO2}"\nP2,\n', None),
        (f"term;protein\n{GO1};P1\n{GO1};P1\n{GO2};P1\n", None),
        (f"note,term,id\nx,{GO1},P1\n,{GO1},P1\ny,{GO2},P1\n", None),
    ],
)
def test_each_format_gives_presence_and_fractions(tmp_path, text, terms):
    descriptor = Annotations(table_of(tmp_path, text), terms=terms)
    assert descriptor.columns == [f"annotations.{GO1}", f"annotations.{GO2}"]
    with pytest.warns(DataWarning, match="2 records with no annotation.*P2, P3"):
        assert descriptor(PROTEINS).tolist() == [[1, 1], [0, 0], [0, 0]]
    assert descriptor.replace(mode="fraction")(PROTEINS)[0].tolist() == [2 / 3, 1 / 3]


def test_interproscan_gives_entries_unless_asked_for_signatures(tmp_path):
    table = table_of(tmp_path, INTERPROSCAN)
    assert Annotations(table).vocabulary == ("IPR1",)
    assert Annotations(table, terms="signature")(PROTEINS).tolist() == [
        [1, 1, 1],
        [0, 0, 1],
        [0] * 3,
    ]
    assert Annotations(table, ["PF3", "PF9"])(PROTEINS).tolist() == [[1, 0], [1, 0], [0, 0]]


def test_a_saved_vocabulary_fixes_the_columns_of_new_data(tmp_path):
    trained = Annotations({"P1": ["b", "a"], "P2": "c"}, mode="fraction")
    assert pickle.loads(pickle.dumps(trained)) == trained
    (tmp_path / "terms.txt").write_text("\n".join(trained.vocabulary))
    new = Annotations(
        {"P3": ["c", "unseen"]}, protlag.read_vocabulary(tmp_path / "terms.txt"), "fraction"
    )
    assert new.columns == trained.columns
    assert protlag.encode(PROTEINS, new, protlag.AAC())[2, :3].tolist() == [0, 0, 0.5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (INTERPROSCAN + "P3\tcut", "line 5: 2 of InterProScan's 11"),
        (GAF + "UniProtKB\tP3\tgene", "line 6: a GAF row"),
        ("a,b,c\n", "line 1: 3 columns"),
        ("!gaf-version: 2.2\n", "no annotations"),
    ],
)
def test_damage_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        table_of(tmp_path, text)


def test_misuse_is_named():
    with pytest.raises(ParameterError, match="read_annotations"):
        Annotations("terms.tsv")
    with pytest.raises(InputError, match="have none"):
        Annotations({"0": "a"})(["MKV"])
