"""Store what the installed protlag writes, with the numbers it gives: `python write.py FOLDER`.

Run it once for a release, with that release. Later versions must give the same numbers, so never
write a folder again.
"""

import json
import os
import pickle
import random
import sys
from pathlib import Path

import protlag
from protlag.cli import main
from protlag.compat.descriptors import propy
from protlag.sklearn import Encoder

PROFILE = Path(__file__).resolve().parents[1] / "recorded" / "profile" / "pssm" / "P84927.pssm"
os.chdir(sys.argv[1])
draw = random.Random(1).choices
proteins = {f"p{n}": "".join(draw("ACDEFGHIKLMNPQRSTVWY", k=n)) for n in (24, 2, 17)}
genes = {f"g{n}": "".join(draw("ACGT", k=n)) + "TGATTTGG" for n in (40, 60)}
for name, records in (("proteins.fasta", proteins), ("genes.fasta", genes)):
    Path(name).write_text("".join(f">{key}\n{text}\n" for key, text in records.items()))
Path("terms.tsv").write_text("id\tterm\np24\tGO:1\np24\tGO:2\np17\tGO:2\n")
scale = {"own": [n**0.5 for n in range(20)]}
terms = protlag.Annotations(protlag.read_annotations("terms.tsv"), mode="fraction")
of_proteins = [protlag.PseAAC(3, properties=["pI", scale]), propy.paac(lag=1), terms]
texts = ["pseknc:k=1,word=3", "moran:lag=2,alphabet=rna", "geary:lag=1,alphabet=dna"]
of_genes = [protlag.PseKNC(1, word=3), protlag.Moran(2, ["rise", "roll"], "rna")]

protlag.encode_file("proteins.fasta", "proteins.libsvm", of_proteins)
protlag.encode_file("genes.fasta", "genes.csv", texts)
protlag.encode_file(PROFILE, "profile.csv", "aac-pssm")
for command in (
    "windows --size 7 --residues KL -o windows.csv",
    "mutants --substitutions WT -o mutants.csv",
):
    main([*command.split(), "proteins.fasta", "-d", "pseaac:lag=1"])
os.mkdir("shards")
for number in (1, 2):
    protlag.encode_file("genes.fasta", f"shards/{number}.npy", texts, shard=(number, 2))

# An Encoder's pickle, unlike a Pipeline's, does not hold scikit-learn's version.
models = {
    "own-scale": (of_proteins[0], proteins),
    "convention": (of_proteins[1], proteins),
    "annotations": (terms, proteins),
    "dnase_i": (of_genes[0], genes),
    "roll": (of_genes[1], genes),
    "encoder-of-proteins": (Encoder(of_proteins, short="zero").fit(proteins), proteins),
    "encoder-of-objects": (Encoder(of_genes).fit(genes), genes),
    "encoder-of-text": (Encoder(texts[0]).fit(genes), genes),
    "encoder-of-texts": (Encoder(texts).fit(genes), genes),
}
numbers = {}
for name, (model, records) in models.items():
    Path(f"{name}.pickle").write_bytes(pickle.dumps(model, 4))
    is_encoder = isinstance(model, Encoder)
    numbers[f"{name}.pickle"] = {
        "input": records,
        "columns": list(model.get_feature_names_out() if is_encoder else model.columns),
        "values": (model.transform if is_encoder else model)(records).tolist(),
    }
for name in ("proteins.libsvm", "genes.csv", "profile.csv", "windows.csv", "mutants.csv", "shards"):
    stored = protlag.read_features(name)
    numbers[name] = {"ids": stored.ids, "columns": stored.columns, "values": stored.tolist()}
Path("numbers.json").write_text(json.dumps(numbers) + "\n")
