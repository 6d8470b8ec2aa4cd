"""Make labelled.fasta.gz and families.tsv, in the current folder, from a UniProt FASTA file.

Usage: python make_labelled.py DB.fasta.gz    (needs MMseqs2 and SciPy)
"""

import gzip
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

RULES = {
    "regulator": r"transcription(al)? (factor|regulator|repressor|activator)|homeobox|sigma factor",
    "enzyme": r"(dehydrogenase|reductase|oxidase|isomerase|hydrolase|lyase)\b",
}
EXCLUDED = r"fragment|subunit|topoisomerase"
SHORTEST, LONGEST, MOST = 50, 600, 400


def labelled(path):
    with gzip.open(path, "rt") as file:
        records = ("\n" + file.read()).split("\n>")[1:]
    found = {label: [] for label in RULES}
    for record in records:
        header, *lines = record.splitlines()
        accession, name = re.match(r"\w+\|(.+?)\|\S+ (.*?)(?: OS=|$)", header).groups()
        labels = [label for label, rule in RULES.items() if re.search(rule, name, re.I)]
        sequence = "".join(lines)
        wanted = SHORTEST <= len(sequence) <= LONGEST and not re.search(EXCLUDED, name, re.I)
        if wanted and len(labels) == 1:
            found[labels[0]].append((accession, labels[0], name, sequence))
    return sorted(protein for proteins in found.values() for protein in proteins[:MOST])


def families(proteins):
    """Proteins joined by any chain of hits with E <= 0.001 are one family."""
    joined = DisjointSet(accession for accession, *_ in proteins)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.fasta").write_text("".join(f">{p[0]}\n{p[3]}\n" for p in proteins))
        search = "mmseqs easy-search in.fasta in.fasta hits.tsv work -s 7.5 -e 0.001 -v 1"
        subprocess.run(search.split(), cwd=folder, check=True)
        for line in Path(folder, "hits.tsv").read_text().splitlines():
            joined.merge(*line.split("\t")[:2])
    return {accession: min(joined.subset(accession)) for accession in joined}


if __name__ == "__main__":
    proteins = labelled(sys.argv[1])
    text = "".join(">{}|{} {}\n{}\n".format(*protein) for protein in proteins)
    Path("labelled.fasta.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    rows = [("id", "family"), *families(proteins).items()]
    Path("families.tsv").write_text("".join(f"{id}\t{family}\n" for id, family in rows))
