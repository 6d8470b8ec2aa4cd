import math
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from support.input_files import COLUMNS, SAMPLES, A, plain_psiblast, records_of, sample

from protlag import DataWarning, InputError, read_profiles

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")
FILES = ["fragment.asn.gz", "three.tsv", "A.hhm", "A.hmm", "A.sto.gz", "A.a3m", "A.a2m"]


def by_heading(values):
    return dict(zip(sorted(COLUMNS), values, strict=True))


NULL = by_heading(map(int, re.search(rb"NULL(.*)", sample("A.hhm"))[1].split()))


def with_pseudocounts(frequencies, alpha):
    blosum = pytest.importorskip("Bio.Align.substitution_matrices").load("BLOSUM62")
    q = {a: 2 ** (-NULL[a] / 1000) for a in COLUMNS}
    g = dict.fromkeys(COLUMNS, 0)
    for a, f in frequencies.items():
        odds = {b: q[b] * 2 ** (blosum[a][b] / 2) for b in COLUMNS}
        for b in COLUMNS:
            g[b] += f * odds[b] / sum(odds.values())
    p = {b: (alpha * frequencies.get(b, 0) + 10 * g[b]) / (alpha + 10) for b in COLUMNS}
    return [2 * math.log2(p[b] / q[b]) for b in COLUMNS]


@pytest.mark.parametrize("name", FILES)
def test_formats_are_known_by_content_with_any_line_end(write, name):
    expected = read_profiles(SAMPLES / name).scores
    for end in (b"\n", b"\r\n", b"\r", b" \n"):
        content = b"\xef\xbb\xbf" + sample(name).replace(b"\n", end).rstrip()
        assert_array_equal(read_profiles(write("data", content)).scores, expected)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        *((name, b" ", b"\xc2\xa0") for name in ("fragment.pssm", "A.hhm", "A.hmm", "A.sto.gz")),
        *(("three.tsv", b"\t", delimiter) for delimiter in (b",", b";")),
    ],
)
def test_copied_from_a_page_or_saved_from_a_spreadsheet(write, name, old, new):
    found = read_profiles(write("data", sample(name).replace(old, new)))
    assert_array_equal(found.scores, read_profiles(SAMPLES / name).scores)


@pytest.mark.parametrize("name", FILES[:-1])
def test_joined_files_give_every_profile(write, small_blocks, name):
    text = sample(name) + b"\0" * name.endswith("a3m")
    joined = read_profiles(write(name.removesuffix(".gz"), text * 3))
    assert_array_equal(joined.scores, np.tile(read_profiles(SAMPLES / name).scores, (3, 1)))


def test_a_checkpoint_equals_the_text_of_its_run():
    letters, scores, percentages = plain_psiblast(SAMPLES / "fragment.pssm")
    profiles = read_profiles(SAMPLES / "fragment.asn.gz")
    assert records_of(profiles) == [("fragment", scores.tolist())]
    assert (profiles.sequences[0], profiles.scores.dtype) == (letters, np.int8)
    assert_array_equal(profiles.percentages, percentages)


def test_mmseqs_columns_go_by_heading():
    rows = map(str.split, sample("three.tsv").decode().splitlines())
    scores = [by_heading(map(int, row[2:])) for row in rows if row[0].isdigit()]
    profiles = read_profiles(SAMPLES / "three.tsv")
    assert profiles.scores.tolist() == [[row[a] for a in COLUMNS] for row in scores]
    assert profiles.lengths.tolist() == [67, 86, 59]
    assert not profiles.fields["has_sequence"].any()


def test_mmseqs_names_come_from_the_lookup_and_never_from_order(write):
    path, lookup = write("p.tsv", sample("three.tsv")), "2\tc\t0\n0\tb\t0\n1\ta\t0\n"
    with pytest.warns(DataWarning, match="3 records named by an MMseqs2 key"):
        assert read_profiles(path).ids == ["0", "1", "2"]
    assert read_profiles(path, lookup=write("q.lookup", lookup)).ids == ["b", "a", "c"]
    parts = re.split(rb"Query.*\n", sample("three.tsv"))[1:]
    second, third = len(parts[0]) + 1, len(parts[0]) + len(parts[1]) + 2
    write("q.index", f"0\t{second}\t1\n1\t0\t1\n2\t{third}\t1\n")
    assert read_profiles(write("q", b"\0".join(parts) + b"\0")).ids == ["a", "b", "c"]
    write("q.index", "0\t9000\t1\n1\t0\t1\n2\t10000\t1\n")
    with pytest.raises(InputError, match="index file beside it is that of another table"):
        read_profiles("q")


def hhm_rows(name):
    for emissions, more in re.findall(r"(?m)^[A-Z] \d+ +(.*)\n(.*)", sample(name).decode()):
        yield by_heading(emissions.split()[:20]), int(more.split()[7]) / 1000


def test_hhm_gets_pseudocounts_only_if_it_has_none():
    expected = [
        with_pseudocounts({a: 2 ** (-int(v) / 1000) for a, v in row.items() if v != "*"}, neff - 1)
        for row, neff in hhm_rows("A.hhm")
    ]
    profiles = read_profiles(SAMPLES / "A.hhm")
    assert_allclose(profiles[0], expected, atol=1e-12)
    assert (profiles.ids, profiles.sequences[0]) == (["M1RRZ2"], A)
    rows = hhm_rows("A_pseudocounts.hhm")
    expected = [[(NULL[a] - int(row[a])) / 500 for a in COLUMNS] for row, _ in rows]
    assert_array_equal(read_profiles(SAMPLES / "A_pseudocounts.hhm")[0], expected)


def test_hmmer_text_and_binary_equal_pyhmmer(tmp_path):
    plan7 = pytest.importorskip("pyhmmer.plan7", reason="needs the hmmer extra")
    with plan7.HMMFile(SAMPLES / "A.hmm") as file:
        model = file.read()
    with (tmp_path / "A.h3m").open("wb") as file:
        model.write(file, binary=True)
    background = np.array(plan7.Background(model.alphabet).residue_frequencies)
    scores = 2 * np.log2(np.array(model.match_emissions)[1:] / background)
    for path in (SAMPLES / "A.hmm", "A.h3m"):
        profiles = read_profiles(path)
        assert_allclose(
            profiles[0], scores[:, list(map(sorted(COLUMNS).index, COLUMNS))], atol=1e-5
        )
        assert profiles.letters.tobytes().decode() == model.consensus.upper()


@given(st.lists(st.text("ACDW-X", min_size=6, max_size=6), max_size=8))
def test_alignment_scores_follow_the_formula(write, homologues):
    rows = ["MKCDWA", *homologues]
    columns = [Counter(a for a in column if a in COLUMNS) for column in zip(*rows, strict=True)]
    weights = [
        sum(1 / (len(seen) * seen[a]) for a, seen in zip(row, columns, strict=True) if a in seen)
        for row in rows
    ]
    frequencies = []
    for index, seen in enumerate(columns):
        sums = {
            a: sum(w for w, r in zip(weights, rows, strict=True) if r[index] == a) for a in seen
        }
        frequencies.append({a: value / sum(sums.values()) for a, value in sums.items()})
    entropy = np.mean([-sum(f * math.log(f) for f in column.values()) for column in frequencies])
    expected = [with_pseudocounts(column, math.exp(entropy) - 1) for column in frequencies]
    path = write("a.a3m", "".join(f">s\n{row}\n" for row in rows))
    assert_allclose(read_profiles(path)[0], expected, atol=1e-12)


def test_the_alignment_formats_agree_and_follow_psiblast(write):
    expected = read_profiles(SAMPLES / "A.afa", format="aligned-fasta")
    annotated = write("x", b"#67\t1\n>ss_pred\nCCH\n>ss_conf\n999\n" + sample("A.a3m"))
    for path in (SAMPLES / "A.a3m", SAMPLES / "A.a2m", SAMPLES / "A.sto.gz", annotated):
        profiles = read_profiles(path)
        assert_array_equal(profiles[0], expected[0])
        assert profiles.sequences[0] == A
    psiblast = plain_psiblast(SAMPLES / "from_msa.pssm")[1].ravel()
    for scores in (expected[0], read_profiles(SAMPLES / "A.hhm")[0]):
        assert np.corrcoef(scores.ravel(), psiblast)[0, 1] > 0.95


def test_a_homologue_counts_and_none_is_reported(write):
    with pytest.warns(DataWarning, match="no homologue"):
        alone = read_profiles(write("a.a3m", ">q\nMKV\n"))
    assert (read_profiles(write("b.a3m", ">q\nMKV\n>h\nMRV\n"))[0][1] != alone[0][1]).all()


def test_every_residue_of_the_query_has_a_row(write):
    profiles = read_profiles(write("a.a2m", ">q\nM-kV\n>h\nMW.I\n"))
    assert profiles.sequences[0] == "MKV"
    assert profiles.percentages[:, [11, 19]].tolist() == [[0, 0], [100, 0], [0, 50]]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("fragment.asn.gz", rb"(?s)(scores.{400}).*", rb"\1", "truncated .* not 728"),
        ("fragment.asn.gz", rb"(?s)lambda.*", b"", "truncated after the scores"),
        ("three.tsv", rb"(?s)(\n27\t.{20}).*", rb"\1", "line 30: truncated in row 28"),
        ("three.tsv", rb"\n9\t.*", b"", "line 12: position 10 follows 8"),
        ("A.hhm", rb"(?s)K 36 .*", b"", "35 rows, where LENG is 67, and no //"),
        ("A.hhm", rb"K 2    2711", b"K 2    2", "row 2 do not sum to 1"),
        ("A.hhm", rb"K 2    2711", b"K 2    ", "expected position 2"),
        ("A.hhm", rb"\n//", b"\n//\nNAME b", "what follows //"),
        ("A.hmm", rb"(?s)\n     11 .*", b"", "10 rows, where LENG is 67"),
        ("A.hmm", rb"2.45771", b"x", "line 26.*expected state 2"),
        ("A.hmm", rb"amino", b"DNA", "ALPH is DNA"),
        ("A.hmm", rb"HMMER3/f", b"HMMER2.0", "HMMER2"),
        ("A.a3m", rb".{9}\n\Z", b"", "line 53.*58 match columns, but the query has 67"),
        ("A.a3m", rb"-KVK", b"?KVK", r"line 3.*'\?' has no place"),
        ("A.sto.gz", rb"\n//", b"", "no // ends the alignment"),
        ("A.afa", rb"\Z", b"", "format='aligned-fasta'"),
    ],
)
def test_damage_is_named(write, name, old, new, message):
    with pytest.raises(InputError, match=message):
        read_profiles(write(name, re.sub(old, new, sample(name), count=1)))
