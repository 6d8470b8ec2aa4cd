"""Each reader against the best rival: pyfastx, or plain numpy that checks nothing."""

import gzip

import numpy as np
import pytest
from profile_texts import DEPTH, PROFILE_TEXTS
from workloads import plain_scores, random_proteins

from protlag import read_profiles, read_sequences
from protlag.tables.blosum import log_odds

COLUMNS = "ARNDCQEGHILKMFPSTWYV"
ORDER = [sorted(COLUMNS).index(letter) for letter in COLUMNS]
CODES = bytes(COLUMNS.find(chr(byte).upper()) % 21 for byte in range(256))
FILES = 30
sides = pytest.mark.parametrize("side", ["protlag", "rival"])


@sides
@pytest.mark.parametrize("kind", ["proteins", "gzipped proteins", "peptides"])
def test_fasta(benchmark, fasta_path, tmp_path, side, kind):
    benchmark.group = f"read FASTA of {kind}"
    path = fasta_path if kind == "proteins" else tmp_path / "in.fasta"
    if kind == "gzipped proteins":
        path.write_bytes(gzip.compress(fasta_path.read_bytes(), 6))
    elif kind == "peptides":
        peptides = enumerate(random_proteins([8] * 200_000))
        path.write_text("".join(f">p{i}\n{s}\n" for i, s in peptides))
    if side == "protlag":
        benchmark(read_sequences, path)
    else:
        pyfastx = pytest.importorskip("pyfastx")
        benchmark(lambda: list(pyfastx.Fastx(str(path))))


@sides
@pytest.mark.parametrize("records", ["proteins", "peptides"])
def test_table(benchmark, proteins, tmp_path, side, records):
    benchmark.group = f"read CSV of {records}"
    proteins = proteins if records == "proteins" else random_proteins([8] * 200_000)
    path = tmp_path / "proteins.csv"
    path.write_text("id,sequence\n" + "".join(f"p{i},{s}\n" for i, s in enumerate(proteins)))
    if side == "protlag":
        benchmark(read_sequences, path)
    else:
        benchmark(plain_table, path)


def plain_table(path):
    ids, texts = np.loadtxt(path, object, delimiter=",", quotechar='"', skiprows=1).T.tolist()
    letters = np.frombuffer("".join(texts).encode(), np.uint8) & 0xDF
    return ids, letters, np.cumsum(list(map(len, texts)))


@sides
def test_psiblast(benchmark, profile_folder, side):
    benchmark.group = "read PSI-BLAST text"
    if side == "protlag":
        benchmark(read_profiles, profile_folder)
    else:
        benchmark(lambda: list(map(plain_scores, sorted(profile_folder.iterdir()))))


def plain_mmseqs(path):
    return np.loadtxt(path, np.int8, skiprows=2, usecols=[2 + column for column in ORDER])


def plain_hhm(path):
    lines = path.read_text().partition("\n#\n")[2].replace("*", "inf").splitlines()
    costs = np.loadtxt(lines[4:-1:3], usecols=[2 + column for column in ORDER])
    neff = np.loadtxt(lines[5:-1:3], usecols=7)[:, None] / 1000
    return log_odds(np.exp2(costs / -1000), neff - 1)


def plain_hmmer(path):
    lines = path.read_text().partition("COMPO")[2].splitlines()
    return np.loadtxt(lines[3:-1:3], usecols=[1 + column for column in ORDER]) * (-2 / np.log(2))


def plain_checkpoint(path):
    text = path.read_bytes()
    scores = text.rpartition(b"scores {")[2].partition(b"}")[0]
    reals = text.partition(b"PerPos {")[2].partition(b"\n      }")[0].translate(None, b"{} \n")
    reals = np.fromstring(reals, np.int64, sep=",")
    return np.fromstring(scores, int, sep=",").reshape(-1, 28), reals[::3] * 10.0 ** reals[2::3]


def plain_a3m(path):
    rows = b"".join(path.read_bytes().split(b"\n")[1::2])
    return plain_alignment(rows.translate(CODES, bytes(range(97, 123))))


def plain_stockholm(path):
    rows = [line.split()[1] for line in path.read_bytes().splitlines()[1:-1]]
    return plain_alignment(b"".join(rows).translate(CODES))


def plain_alignment(codes):
    cells = np.frombuffer(codes, np.uint8).reshape(DEPTH, -1) + 21 * np.arange(400)
    counts = np.bincount(cells.ravel(), minlength=21 * 400).reshape(-1, 21)
    shares = 1 / (np.count_nonzero(counts[:, :20], axis=1)[:, None] * counts.clip(1))
    weights = shares.take(cells).sum(axis=1).repeat(400)
    sums = np.bincount(cells.ravel(), weights, 21 * 400).reshape(-1, 21)[:, :20]
    frequencies = sums / sums.sum(axis=1, keepdims=True)
    entropy = -(frequencies * np.log(frequencies.clip(1e-300))).sum(axis=1).mean()
    return log_odds(frequencies, np.expm1(entropy))


PLAIN_READERS = {
    "mmseqs": plain_mmseqs,
    "hhm": plain_hhm,
    "hmm": plain_hmmer,
    "checkpoint": plain_checkpoint,
    "a3m": plain_a3m,
    "stockholm": plain_stockholm,
}


@sides
@pytest.mark.parametrize("name", PLAIN_READERS)
def test_other_profiles(benchmark, tmp_path, name, side):
    benchmark.group = f"read {name}"
    text, plain = PROFILE_TEXTS[name](), PLAIN_READERS[name]
    paths = [tmp_path / f"p{number}.{name}" for number in range(FILES)]
    for path in paths:
        path.write_text(text)
    if side == "protlag":
        assert len(benchmark(read_profiles, tmp_path)) == FILES
    else:
        benchmark(lambda: list(map(plain, paths)))
