"""Files and strings that resemble plain sequences are read rightly, or refused by name."""

import textwrap
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.generate import random_sequence

from protlag import (
    AAC,
    CTD,
    DataWarning,
    InputError,
    Kmer,
    PseAAC,
    as_sequences,
    encode_batches,
    mutants,
    read_sequences,
)

PROTEINS = {f"p{length}": random_sequence(length, length) for length in (48, 171, 39, 120)}
STATES = {
    "three states": "CCCHHHHHHHCCEEEEECC",
    "dssp": "LLLHHHHHHGGGTTSEEEEBL",
    "dashes": "---HHHHHHH--EEEEE--",
    "topology": "iiiihhhHHHHHHHooooo",
    "membrane": "IIIIIMMMMMMMMOOOOOO",
    "burial": "ebbeebebbbe",
    "unknown states": "NNNNNNYYYNNNN",
}


def fasta(records):
    return "".join(f">{name}\n{text}\n" for name, text in records.items())


def wrap(text):
    return [text[start : start + 60] for start in range(0, len(text), 60)]


def read(path, **options):
    batch = read_sequences(path, **options)
    return dict(zip(batch.ids, batch, strict=True))


ARRANGEMENTS = {
    "one line each": lambda residues, states: [residues, states],
    "wrapped": lambda residues, states: wrap(residues) + wrap(states),
    "in turns": lambda *both: [x for pair in zip(*map(wrap, both), strict=True) for x in pair],
    "two tracks": lambda residues, states: [residues, states, states[::-1]],
}


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
@pytest.mark.parametrize("kind", STATES)
def test_lines_of_states_are_refused_and_the_hint_reads_the_sequences(write, kind, arrangement):
    lines = {
        name: ARRANGEMENTS[arrangement](text, (STATES[kind] * 20)[: len(text)])
        for name, text in PROTEINS.items()
    }
    path = write("a.txt", fasta({name: "\n".join(own) for name, own in lines.items()}))
    with pytest.raises(InputError, match=r"a.txt, line 3, record 'p48'.*states.*annotated-fasta"):
        read_sequences(path)
    assert read(path, format="annotated-fasta") == PROTEINS


def test_one_line_of_states_far_down_or_in_a_string_is_refused(write, small_blocks):
    odd = PROTEINS["p39"] + "\n" + (STATES["three states"] * 3)[:39]
    path = write("a.fa", fasta({str(n): PROTEINS["p48"] for n in range(99)} | {"odd": odd}))
    with pytest.raises(InputError, match=r"line 201, record 'odd'.*line of states"):
        read_sequences(path)
    with pytest.raises(InputError, match=r"line 1, record '0': no line of states"):
        read_sequences(path, format="annotated-fasta")
    assert read(path, format="fasta")["odd"] == odd.replace("\n", "")
    with pytest.raises(InputError, match="line of states"):
        AAC()(odd)


ORDINARY = [
    *("Q" * 120, "A" * 50, "GA" * 30, "GPP" * 40, "H" * 30, "EEEEEEKKKKKK" * 5, "HE" * 20),
    *(random_sequence(60) + tail for tail in ("Q" * 60, "GGGGS" * 12, "E" * 60, "H" * 60)),
    *("ALA", "ALAALAALAALA", "ALAGLY", "MEAN", "NA", "NAN", "CHEESE", "GATTAG", "acdefghik"),
    *("AAAAsAAAA", "KlLkKlLk", "MKTAYIakqrqisfvKSHFSRQ", "SLLMITE" + "O" * 43),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_input_is_not_refused(write, text):
    alone, among = {"a": "\n".join(wrap(text))}, {"b": "\n".join(wrap(PROTEINS["p120"]))}
    for records in (alone, among | alone):
        batch = read_sequences(write("a.fa", fasta(records)))
        assert batch[-1] == text.upper()
        assert batch.kind != "nucleotide"
    assert read_sequences(write("a.csv", f"sequence\n{text}\n"))[0] == text.upper()
    assert as_sequences(text)[0] == text.upper()


NOT_SEQUENCES = {
    "modified peptide": [
        *("Ac-PNMAPK-NH2", "Ac-KLLK", "KLLK-NH2", "H-KLLK-OH", "KLLK-amide", "KL-Nle-LK"),
        *(
            "KL-AIB-LK",
            "FITC-KLLK",
            "cyclo-RGDFK",
            "Palmitoyl-KTTKS",
            "AC-KLLK-CONH2",
            "KLLK amide",
            "KM(ox)LK",
        ),
    ],
    "three-letter codes": [
        *("MetLysVal", "Gly-Trp-Lys", "GLY TRP LYS", "gly-trp-lys", "Ala", "MetXaaVal"),
        "AcGlyLysPro",
    ],
    "does not count the residues": ["KLLKNH2", "MK7LLK", "MKLLK 0.53", "A2V"],
    "flanking residues": ["K.AEPTIDEK.R"],
    "missing value": ["nan", "None", "null"],
    "words, not residues": [
        "Unknown",
        "not available",
        "MKVLAGHWRTYPEMKQQMKVLAGHWRTYPEMKQQ or more",
    ],
    "no residue": ["0011100"],
    "secondary structure": [STATES[kind] * 2 for kind in ("three states", "dssp", "membrane")],
}


@pytest.mark.parametrize(
    ("cause", "text"), [(cause, text) for cause in NOT_SEQUENCES for text in NOT_SEQUENCES[cause]]
)
def test_files_and_strings_refuse_the_same_lookalikes(write, cause, text):
    records = {"a": PROTEINS["p48"], "b": text}
    table = "id,sequence\n" + "".join(f"{name},{own}\n" for name, own in records.items())
    with pytest.raises(InputError, match=f"a.fa, line 4, record 'b'.*{cause}"):
        read_sequences(write("a.fa", fasta(records)))
    with pytest.raises(InputError, match=f"a.csv, line 3, record 'b'.*{cause}"):
        read_sequences(write("a.csv", table))
    with pytest.raises(InputError, match=f"record 'b'.*{cause}"):
        AAC()(records)


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ({"a": "METLYSVAL", "b": "ALASER"}, "three-letter codes"),
        (dict.fromkeys("abcdef", "CCCHHHHHHEECC"), "secondary structure"),
    ],
)
def test_what_only_the_whole_set_shows_is_settled_by_the_alphabet(write, records, cause):
    path = write("a.fa", fasta(records))
    with pytest.raises(InputError, match=f"line 2, record 'a'.*{cause}.*alphabet='protein'"):
        read_sequences(path)
    with pytest.raises(InputError, match=cause):
        AAC()(records)
    assert read(path, alphabet="protein") == records
    assert AAC()(records, alphabet="protein").sum() == pytest.approx(len(records))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("\n".join(f"{letter}\tH\t0.25" for letter in "MKVLAG"), "a row for each residue"),
        ("\n".join(f"{letter} E" for letter in "MKVLAG"), "a row for each residue"),
        ("\n".join(f"{n} {letter} E" for n, letter in enumerate("MKVLAG")), "a row for each"),
        ("Homo sapiens kinase\nMKVLAG", "words, not residues"),
        ("MKVLAG\nDownloaded from UniProt", "words, not residues"),
    ],
)
def test_other_things_under_a_header_are_named(write, body, cause):
    with pytest.raises(InputError, match=f"record 'a': .*{cause}"):
        read_sequences(write("a.txt", f">a\n{body}\n"))


def test_a_label_under_each_sequence_is_not_glued_on(write):
    records = {name: f"{text}\nnegative" for name, text in PROTEINS.items()}
    with pytest.raises(InputError, match=r"line 3.*'negative', which looks like a label"):
        read_sequences(write("a.fa", fasta(records)))


@pytest.mark.parametrize(
    "body",
    [
        "        1 mkvlaghwrt ypemk\n       16 qq",
        "MKVLAGHWRT YPEMK 15\nQQ 17",
        "101 MKVLAGHWRT 110\n111 YPEMKQQ 117",
        "        10\nMKVLAGHWRT YPEMKQQ",
        "MKVLAGHWRTYPEMKQQ\n00011100000000000",
        "MKVLAGHWRTYPEMKQQ\n-1",
    ],
)
def test_numbering_and_lines_of_numbers_are_dropped_and_reported(write, body):
    with pytest.warns(DataWarning) as warned:
        assert read(write("a.fa", f">a\n{body}\n")) == {"a": "MKVLAGHWRTYPEMKQQ"}
    assert any("digits" in str(warning.message) for warning in warned)


@pytest.mark.parametrize("ending", [">", ">\n\n", "> \r\n"])
def test_a_bare_final_header_is_no_record(write, ending):
    path = write("a.fa", fasta(PROTEINS) + ending)
    assert read(path) == PROTEINS
    shards = [rows for n in range(1, 301) for rows in encode_batches(path, "aac", shard=(n, 300))]
    assert [name for rows in shards for name in rows.ids] == list(PROTEINS)


WINDOWS = {"a": "---MKVLAG", "b": "GHWRKYPEM", "c": "WRTYKE---", "d": "--MAKL---"}


@pytest.mark.parametrize("way", ["fasta", "table", "strings"])
def test_padding_keeps_its_place(write, way):
    table = "id,sequence\n" + "".join(f"{name},{text}\n" for name, text in WINDOWS.items())
    with pytest.warns(DataWarning, match="3 records padded"):
        batch = {
            "fasta": lambda: read_sequences(write("a.fa", fasta(WINDOWS))),
            "table": lambda: read_sequences(write("a.csv", table)),
            "strings": lambda: as_sequences(WINDOWS),
        }[way]()
    masked = [text.replace("-", "X") for text in WINDOWS.values()]
    assert list(batch) == masked
    with warnings.catch_warnings(action="ignore"):
        assert np.array_equal(CTD()(batch, unknown="error"), CTD()(masked))
    assert len(mutants(batch[:1])) == 6 * 19


@pytest.mark.parametrize("other", ["MK-VLAGHW", "MKV"])
def test_gaps_of_an_alignment_or_of_unequal_records_are_dropped(other):
    with pytest.warns(DataWarning, match="gaps, which were dropped"):
        assert as_sequences(["---MKVLAG", other])[0] == "MKVLAG"


@pytest.mark.filterwarnings("ignore::protlag.DataWarning")
@pytest.mark.parametrize("row", ["MKvLAG-HW", "--------", "MK-LAGHW"])
@pytest.mark.parametrize("name", ["a.fasta", "a.txt"])
def test_an_aligned_file_gives_a_row_for_each_sequence(write, name, row):
    path = write(name, fasta({"a": "MKVLAGHW", "b": row, "c": "MRV-AGHW"}))
    (rows,) = encode_batches(path, "aac")
    assert np.array_equal(
        rows, AAC()(["MKVLAGHW", row.replace("-", ""), "MRVAGHW"]), equal_nan=True
    )


def test_dna_among_proteins_is_reported_and_dna_alone_is_refused(write):
    records = PROTEINS | {"strand": "GAGGATCAGTCC"}
    with pytest.warns(DataWarning, match="1 record that may be DNA.*: strand"):
        read_sequences(write("a.fa", fasta(records)))
    with pytest.warns(DataWarning, match="1 record that may be DNA.*: strand"):
        AAC()(records)
    with pytest.raises(InputError, match="looks like DNA"):
        PseAAC(lag=2)("GATTACA" * 4)
    assert PseAAC(lag=2)("GATTACA" * 4, alphabet="protein").sum() == pytest.approx(1)
    assert Kmer(1, "dna")("GATTACA" * 4)[0] == pytest.approx(3 / 7)


@pytest.mark.parametrize("template", ["{n}|SetOne|{label}", "{n}|{n}|{label}"])
def test_a_label_in_doubt_is_chosen_by_its_field(write, template):
    path = write("a.fa", fasta({template.format(n=n, label=n % 2): "MKV" for n in range(4)}))
    with pytest.raises(InputError, match=r"header:N.* 3 for '0'"):
        read_sequences(path, label="header")
    batch = read_sequences(path, label="header:3")
    assert (batch.ids, batch.labels.tolist()) == (list("0123"), list("0101"))


@given(st.lists(st.text("ACDEFGHIKLMNPQRSTVWY", min_size=1), min_size=1), st.integers(1, 80))
def test_wrapping_changes_nothing_in_a_set_of_proteins(write, peptides, width):
    records = PROTEINS | {str(n): text for n, text in enumerate(peptides)}
    wrapped = {name: "\n".join(textwrap.wrap(text, width)) for name, text in records.items()}
    assert read(write("a.fa", fasta(wrapped))) == records


def test_a_generator_may_reuse_its_buffer():
    def reused():
        buffer = bytearray()
        for text in PROTEINS.values():
            buffer[:] = text.encode()
            yield buffer

    assert list(as_sequences(reused())) == list(PROTEINS.values())
