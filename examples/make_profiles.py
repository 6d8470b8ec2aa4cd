"""Make the folder profiles/ from labelled.fasta.gz and families.tsv, in the current folder.

Usage: python make_profiles.py DB.fasta.gz    (needs MMseqs2, protlag and GNU tar)
"""

import gzip
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

LONGEST, NEW_OF_EACH = 300, 3
TAR = "tar --sort=name --owner=0 --group=0 --numeric-owner --mtime=2026-01-01 -cJf"
CLUSTER = (
    "mmseqs easy-cluster train.fasta.gz families work "
    "-s 7.5 -e 0.001 -c 0 --cluster-mode 1 --single-step-clustering"
)


def chosen():
    """The distinct short proteins, and the first few of each label from other families."""
    family = dict(map(str.split, Path("families.tsv").read_text().splitlines()))
    distinct = {}
    for record in gzip.decompress(Path("labelled.fasta.gz").read_bytes()).decode().split(">")[1:]:
        header, sequence = record.splitlines()
        distinct.setdefault(sequence, f">{header.split()[0]}\n{sequence}\n")
    train = [record for sequence, record in distinct.items() if len(sequence) <= LONGEST]
    seen, new = {family[record[1:].split("|")[0]] for record in train}, []
    for record in distinct.values():
        accession, label = record[1:].split()[0].split("|")
        if family[accession] not in seen and sum(f"|{label}" in r for r in new) < NEW_OF_EACH:
            seen.add(family[accession])
            new.append(record)
    return {"train": train, "new": new}


if __name__ == "__main__":
    database, folder = Path(sys.argv[1]).resolve(), Path("profiles").resolve()
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        shutil.copy(database, Path(work, "DB.fasta.gz"))
        for name, records in chosen().items():
            fasta = folder / f"{name}.fasta.gz"
            fasta.write_bytes(gzip.compress("".join(records).encode(), mtime=0))
            shutil.copy(fasta, work)
            search = ["protlag", "profiles", fasta.name, "--db", "DB.fasta.gz", "-o", name]
            subprocess.run(search, cwd=work, check=True)
            subprocess.run([*TAR.split(), folder / f"{name}.tar.xz", name], cwd=work, check=True)
        subprocess.run(CLUSTER.split(), cwd=work, check=True)
        shutil.copy(Path(work, "families_cluster.tsv"), folder)
