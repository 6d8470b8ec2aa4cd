"""Store word counts as `write.py` stores the rest: `python write_counts.py FOLDER`, with 0.1.0."""

import os
import pickle
import sys
from pathlib import Path

import protlag

os.chdir(sys.argv[1])
for name, descriptors in {
    "proteins": [protlag.AAC(), protlag.Kmer(), protlag.CKSAAP(2)],
    "genes": [protlag.Kmer(3, "dna", True), protlag.Kmer(1, "rna")],
}.items():
    protlag.encode_file(f"../0.1.0/{name}.fasta", f"{name}.csv.gz", descriptors)
    Path(f"{name}.pickle").write_bytes(pickle.dumps(descriptors, 4))
