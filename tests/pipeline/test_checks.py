"""Large runs lose no check: changed inputs, damaged outputs, and what only all shards show."""

import csv
import gzip
import os
import shutil
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.input_files import EXAMPLES, SAMPLES
from support.runs import fasta_text, some_proteins

import protlag
from protlag import DataWarning, InputError, encode_batches, encode_file, merge, read_features
from protlag.cli import main
from protlag.io import chunks, files
from protlag.pipeline import provenance, run

pytestmark = pytest.mark.filterwarnings("ignore::protlag.DataWarning")
TEXT = fasta_text(some_proteins(400))


@pytest.fixture(autouse=True)
def fasta(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.fasta").write_text(TEXT)
    return tmp_path / "in.fasta"


def cut_finely(monkeypatch, size):
    monkeypatch.setattr(files, "HEAD_SIZE", min(size, 2000))
    monkeypatch.setattr(files, "BLOCK_SIZE", size)
    monkeypatch.setattr(chunks, "FILES_BYTES", dict.fromkeys(chunks.FILES_BYTES, size))
    monkeypatch.setattr(run, "PIECE_BYTES", size)


def write_inputs():
    """Each kind of chunk, with warnings and rejects here and there."""
    records = some_proteins(400) | {"gap": "MK-VLAG", "bad": "MK?V", "p7": "MKV", "end": "GHW"}
    rows = [[f'"{name}",\nnote', text[:4] + "\n" + text[4:]] for name, text in records.items()]
    for name, columns in {"quoted.csv": ["id", "sequence"], "numbered.csv": ["x", "seq"]}.items():
        with open(name, "w", newline="") as file:
            csv.writer(file).writerows([columns, *rows])
    with open("plain.fa", "w") as file:
        file.write(fasta_text(records))
    with gzip.open("packed.fa.gz", "wt") as file:
        file.write(fasta_text(records))
    shutil.copytree(EXAMPLES / "pssm", "folder")
    profiles = [path.read_bytes() for path in sorted((EXAMPLES / "pssm").iterdir())]
    with gzip.open("folder/joined.pssm.gz", "wb") as file:
        file.write(b"".join([*profiles[:3], profiles[3][:5000], *profiles[4:]]))
    shutil.make_archive("archive", "gztar", "folder")


@pytest.mark.parametrize(
    "name", ["quoted.csv", "numbered.csv", "plain.fa", "packed.fa.gz", "folder", "archive.tar.gz"]
)
def test_where_chunks_are_cut_changes_nothing(tmp_path, monkeypatch, name):
    def outcome(threads):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            summary = encode_file(name, "out.csv", "aac", on_error="skip", threads=threads)
        texts = [(tmp_path / f"out.csv{end}").read_bytes() for end in ("", ".recipe.json")]
        return texts, list(map(str, summary.rejects)), sorted(str(w.message) for w in caught)

    write_inputs()
    expected = outcome(1)
    assert len(expected[1]) == 1
    for size, threads in [(2000, 1), (2500, 3), (9001, 2), (70_000, 5)]:
        cut_finely(monkeypatch, size)
        assert outcome(threads) == expected


@pytest.mark.parametrize("suffix", ["npy", "parquet", "svm", "tsv", "csv.gz"])
def test_outputs_are_the_same_bytes_on_any_number_of_threads(tmp_path, monkeypatch, suffix):
    cut_finely(monkeypatch, 5000)
    written = set()
    for threads in (1, 2, 7):
        encode_file("in.fasta", f"out.{suffix}", threads=threads, fill=0)
        content = (tmp_path / f"out.{suffix}").read_bytes()
        written.add(gzip.decompress(content) if suffix == "csv.gz" else content)
    assert len(written) == 1


def test_the_checksum_is_that_of_every_byte_in_order(monkeypatch):
    cut_finely(monkeypatch, 70_000)
    profiles, proteins = sorted((EXAMPLES / "pssm").iterdir()), EXAMPLES / "proteins.fasta"
    encode_file(EXAMPLES / "pssm", "out.npy", sequences=proteins)
    content = b"".join(path.read_bytes() for path in [*profiles, proteins])
    assert protlag.read_recipe("out.npy")["input"]["crc32"] == f"{zlib.crc32(content):08x}"


@pytest.mark.parametrize("text", [TEXT[: TEXT.index(">p200")], TEXT + ">new\nMKV\n"], ids=len)
@pytest.mark.parametrize("size", [5000, 1 << 20])
def test_an_input_that_changes_during_the_run_is_refused(fasta, monkeypatch, text, size):
    cut_finely(monkeypatch, size)
    batches = encode_batches(fasta, on_error="skip", threads=1)
    if size < len(TEXT):
        next(batches)
    fasta.write_text(text)
    with pytest.raises(InputError, match=r"in\.fasta: this file changed"):
        list(batches)


@pytest.mark.parametrize("suffix", ["npy", "parquet"])
def test_every_byte_of_an_output_is_checked(tmp_path, suffix):
    pytest.importorskip("pyarrow")
    encode_file("in.fasta", path := tmp_path / f"part.{suffix}", "kmer:k=3", shard=(1, 1))
    with path.open("r+b") as file:
        file.seek(200_000)
        file.write(b"\1")
    for read in (read_features, lambda part: merge(part, "out.csv")):
        with pytest.raises(InputError, match=r"changed since|damaged"):
            read(path)


@pytest.mark.parametrize("is_large", [False, True])
def test_an_edit_between_two_shards_is_refused(fasta, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(provenance, "COMPARED_BYTES", 0)
        monkeypatch.setattr(provenance, "SAMPLE_BYTES", 1)
    encode_file(fasta, "p1.npy", shard=(1, 2))
    before = fasta.stat()
    fasta.write_text(TEXT.replace(">p5", ">q5", 1))
    os.utime(fasta, ns=(before.st_atime_ns, before.st_mtime_ns + 100 * is_large))
    encode_file(fasta, "p2.npy", shard=(2, 2))
    with pytest.raises(InputError, match="differ in their input"):
        merge("p?.npy", "out.npy")


def test_shards_of_copies_of_a_large_input_merge_as_the_message_says(fasta, monkeypatch):
    monkeypatch.setattr(provenance, "COMPARED_BYTES", 0)
    for number in (1, 2):
        os.utime(fasta, (number, number))
        encode_file(fasta, f"p{number}.npy", shard=(number, 2))
    with pytest.raises(InputError, match="--copied"):
        merge("p?.npy", "out.npy")
    assert merge("p?.npy", "out.npy", copied=True).rows == TEXT.count(">")


@pytest.mark.parametrize(
    ("more", "sites", "message"),
    [("", "absent,1", "lacks 1 of the listed ids: 'absent'"), (">p9\nMK\n", "p9,1", "two records")],
)
def test_shards_check_listed_ids_as_one_run_does(fasta, tmp_path, more, sites, message):
    fasta.write_text(TEXT + more)
    (tmp_path / "sites.csv").write_text(f"id,site\np399,1\n{sites}\n")
    for number in (1, 2):
        flags = f"--size 5 --sites sites.csv -d aac --shard {number}/2 -o p{number}.npy"
        assert main(["windows", "in.fasta", *flags.split()]) == 0
    with pytest.raises(InputError, match=message):
        merge("p?.npy", "out.npy")


def test_shards_report_repeated_ids_and_mixed_sources_as_one_run_does(fasta):
    fasta.write_text(TEXT + ">p0\nMKV\n")
    mixed = [SAMPLES / "pam30.pssm", SAMPLES / "A.hhm"]
    for inputs, message in [(fasta, "duplicate id.*: p0"), (mixed, "other sources.*: p2.npy")]:
        for number in (1, 2):
            encode_file(inputs, f"p{number}.npy", shard=(number, 2))
        with pytest.warns(DataWarning, match=message):
            merge("p?.npy", "out.npy")


def test_runs_on_one_output_leave_one_whole_set(tmp_path):
    for number in range(4):
        (tmp_path / f"{number}.fa").write_text(f">r{number}\n{'ACDE'[number]}\n")
    for _ in range(20):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda n: encode_file(f"{n}.fa", "out.npy", "aac"), range(4)))
        features = read_features("out.npy")
        assert features.ids == [f"r{np.argmax(features)}"]


def test_a_row_of_commas_is_refused_and_csv_keeps_its_limit(tmp_path):
    limit = csv.field_size_limit()
    (tmp_path / "a.csv").write_text("id,sequence\na,MKV\nb,GHW\n" + "," * 10_000_000)
    with pytest.raises(InputError, match=r"line 4: .* more than the limit of 1,000,000 cells"):
        protlag.read_sequences("a.csv")
    assert csv.field_size_limit() == limit
