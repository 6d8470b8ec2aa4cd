"""Generate input from the shipped examples, and read it without protlag."""

from dataclasses import fields
from itertools import takewhile
from pathlib import Path

import numpy as np

import protlag
from protlag.core.definition import is_required

EXAMPLES = Path(__file__).parents[1] / "examples"
HEAD_LINES, FOOT_LINES = 3, 6  # of a PSI-BLAST profile


def protein_lengths(count, seed=0):
    """Log-normal, with a median of 330 and a mean of 450, as in a sample of UniProt."""
    return np.random.default_rng(seed).lognormal(5.8, 0.8, count).astype(int).clip(10, 35_000)


def random_proteins(lengths, seed=0, unknown=0.0):
    """Residues drawn at the examples' frequencies, and a share of X."""
    generator = np.random.default_rng(seed)
    pool = "".join(plain_sequences(EXAMPLES / "proteins.fasta")).encode()
    letters = generator.choice(np.frombuffer(pool, np.uint8), np.sum(lengths))
    if unknown:
        letters[generator.random(len(letters)) < unknown] = ord("X")
    text, ends = letters.tobytes().decode(), np.cumsum(lengths)
    return [text[end - length : end] for end, length in zip(ends, lengths, strict=True)]


def random_genes(count, length):
    bases = np.random.default_rng(0).choice(np.frombuffer(b"ACGT", np.uint8), (count, length))
    return [row.tobytes().decode() for row in bases]


def write_proteome(path, count=20_000):
    with path.open("w") as file:
        for number, protein in enumerate(random_proteins(protein_lengths(count))):
            file.write(f">protein{number} generated\n")
            file.writelines(protein[i : i + 60] + "\n" for i in range(0, len(protein), 60))
    return path


def write_profiles(folder, count=154):
    """Profiles of real lengths, each made by repeating the rows of an example."""
    examples = [path.read_text().splitlines(True) for path in sorted(EXAMPLES.glob("pssm/*"))]
    for number, length in enumerate(protein_lengths(count).clip(31)):
        lines = examples[number % len(examples)]
        rows = lines[HEAD_LINES:-FOOT_LINES]
        body = [f"{i + 1:5}{rows[i % len(rows)][5:]}" for i in range(length)]
        text = "".join(lines[:HEAD_LINES] + body + lines[-FOOT_LINES:])
        (folder / f"protein{number}.pssm").write_text(text)
    return folder


def plain_sequences(path):
    records = ("\n" + path.read_text()).split("\n>")[1:]
    return ["".join(record.splitlines()[1:]) for record in records]


def plain_scores(path, dtype=np.int8):
    """The rows end at the first blank line, whatever follows it."""
    rows = takewhile(str.strip, path.read_text(errors="replace").splitlines()[HEAD_LINES:])
    return np.loadtxt(list(rows), dtype, comments=None, usecols=range(2, 22), ndmin=2)


def random_profiles(lengths, folder=EXAMPLES / "pssm", seed=0):
    """Profiles whose rows, with their letters and percentages, are drawn from real ones."""
    real, offsets = protlag.read_profiles(folder), np.cumsum([0, *lengths])
    rows = np.random.default_rng(seed).integers(len(real.letters), size=offsets[-1])
    return real.select(np.zeros(len(lengths), int), rows, offsets, range(len(lengths)))


def records_for(descriptor, lengths, unknown=0.0):
    """A packed batch of the kind that the descriptor takes."""
    if descriptor.takes == "profiles":
        return random_profiles(lengths)
    batch = protlag.as_sequences(random_proteins(lengths, unknown=unknown))
    if descriptor.symbols and descriptor.symbols.kind == "nucleotide":
        bases = np.frombuffer(b"ACGT", np.uint8)[batch.letters % 4]
        batch.letters = np.where(batch.letters == ord("X"), batch.letters, bases)
        batch.kind = "nucleotide"
    return batch


def core_descriptors():
    """Each descriptor of the core that has defaults, and takes records of any length."""
    classes = (getattr(protlag, name) for name in protlag.descriptors.__all__)
    return [
        cls()
        for cls in classes
        if "name" in vars(cls)
        and not any(map(is_required, fields(cls)))
        and not hasattr(cls, "length")
    ]


def for_peptides(descriptor):
    """With lags that 8 residues allow, so that there is something to compute."""
    return descriptor.replace(lag=5) if getattr(descriptor, "lag", 0) > 5 else descriptor
