"""Sample files, plain readers to compare with, and a writer of PSI-BLAST's layouts."""

import gzip
from pathlib import Path

import numpy as np

SAMPLES = Path(__file__).parents[1] / "io" / "samples"
EXAMPLES = Path(__file__).parents[2] / "examples"
COLUMNS = "ARNDCQEGHILKMFPSTWYV"
A = "MKVKMKTNRTMAKRFKLTANGHIKRAKANGSHYNTKKPKDRKRRLKKKTLITNPKVERKLKPLLQNI"
TITLE = "\nLast position-specific scoring matrix computed\n"
FOOTER = "\n      K   Lambda\nPSI Ungapped   0.1332   0.3163\nPSI Gapped   0.0408   0.2670\n"


def sample(name):
    content = (SAMPLES / name).read_bytes()
    return gzip.decompress(content) if name.endswith(".gz") else content


def plain_fasta(text):
    records = [record.splitlines() for record in ("\n" + text).split("\n>")[1:]]
    return {lines[0].split()[0]: "".join(lines[1:]) for lines in records}


def plain_psiblast(path):
    """Letters, scores and percentages."""
    rows = [row for row in map(str.split, path.read_text().splitlines()) if len(row) == 44]
    numbers = np.array([row[2:42] for row in rows], int)
    return "".join(row[1] for row in rows), numbers[:, :20], numbers[:, 20:]


def psiblast_text(letters, scores=None, percentages=None, field="{:3}", columns=COLUMNS):
    scores = np.arange(20 * len(letters)).reshape(-1, 20) % 13 - 6 if scores is None else scores
    lines = [" " * 11 + "  ".join(columns * (1 if percentages is None else 2))]
    for index, letter in enumerate(letters):
        line = f"{index + 1:5} {letter}  " + "".join(map(field.format, scores[index].tolist()))
        if percentages is not None:
            line += " " + "".join(map("{:4}".format, percentages[index])) + "  0.47 0.01"
        lines.append(line)
    return TITLE + "\n".join(lines) + "\n" + FOOTER


def records_of(batch):
    return [
        (name, np.asarray(record).tolist()) for name, record in zip(batch.ids, batch, strict=True)
    ]
