"""Compare scores from alignments with those of psiblast -in_msa on the same alignments.

    python benchmarks/alignment_scores.py QUERIES.fasta DATABASE.fasta

MMseqs2 aligns the first 30 queries of 80 to 400 residues that have five homologues or more.
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from protlag import read_profiles, read_sequences

COUNT, FEWEST_HOMOLOGUES = 30, 5


def main(queries, database, folder):
    def run(command, *more):
        subprocess.run([*command.split(), *more], cwd=folder, check=True, capture_output=True)

    proteins = [protein for protein in read_sequences(queries) if 80 <= len(protein) <= 400]
    (folder / "q.fasta").write_text("".join(f">q{i}\n{s}\n" for i, s in enumerate(proteins)))
    run("mmseqs createdb q.fasta q --shuffle 0")
    run("mmseqs createdb", Path(database).resolve(), "db")
    run("mmseqs search q db hits tmp -a -e 0.001 --threads 1")
    run("mmseqs result2msa q db hits msa --msa-format-mode 6 --threads 1")
    alignments = (folder / "msa").read_text().split("\0")
    pairs = []
    for text in [text for text in alignments if text.count("\n>") >= FEWEST_HOMOLOGUES][:COUNT]:
        (folder / "a.a3m").write_text(text)
        rows = [re.sub("[a-z]", "", row) for row in text.splitlines()[1::2]]
        (folder / "a.afa").write_text("".join(f">s{i}\n{row}\n" for i, row in enumerate(rows)))
        (folder / "a.fasta").write_text(f">q\n{rows[0]}\n")
        run("psiblast -in_msa a.afa -subject a.fasta -out_ascii_pssm a.pssm")
        pairs.append([read_profiles(folder / name)[0].ravel() for name in ("a.a3m", "a.pssm")])
    each = [np.corrcoef(pair)[0, 1] for pair in pairs]
    overall = np.corrcoef(np.concatenate(pairs, axis=1))[0, 1]
    print(f"{len(pairs)} alignments: r = {overall:.3f} over all scores")
    print(f"for each: median {np.median(each):.3f}, lowest {min(each):.3f}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(*sys.argv[1:], Path(scratch))
