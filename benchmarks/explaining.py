"""Time explain against encoding, on one thread. Usage: python explaining.py [BACKEND]"""

import sys
from timeit import repeat

import numpy as np

import protlag
from protlag.pipeline.specs import parse_descriptor

SPECS = {
    "profiles": "pssm-dt pssm-dt:normalize=sigmoid pssm-sdt pssm-ddt pse-pssm",
    "protein": "pseaac apseaac dpseaac qso socn aac kmer cksaap",
    "dna": "pseknc pseknc:mode=series pseknc:lag=20 kmer:k=4,alphabet=dna,mismatches=1",
}
LETTERS = {"protein": "ACDEFGHIKLMNPQRSTVWY", "dna": "ACGT"}
random = np.random.default_rng(0)


def records(kind):
    lengths = random.integers(50, 850, 500 if kind == "profiles" else 4000)
    if kind == "profiles":
        return protlag.as_profiles([random.integers(-8, 9, (length, 20)) for length in lengths])
    letters = np.frombuffer(LETTERS[kind].encode(), np.uint8)
    texts = [random.choice(letters, length).tobytes().decode() for length in lengths]
    return protlag.as_sequences(texts, alphabet=kind)


def speed(function, descriptor, batch, *more):
    options = {"threads": 1, "backend": sys.argv[1] if sys.argv[1:] else None}
    times = repeat(lambda: function(descriptor, batch, *more, **options), number=1, repeat=5)
    return len(batch.letters) / min(times) / 1e6


if __name__ == "__main__":
    print("| Descriptor | Encode, M residues/s | Explain, M residues/s | Cost |\n|---|--:|--:|--:|")
    for kind, specs in SPECS.items():
        batch = records(kind)
        for spec in specs.split():
            descriptor = parse_descriptor(spec, [])
            encode = speed(protlag.Descriptor.__call__, descriptor, batch)
            explain = speed(protlag.explain, descriptor, batch, random.random(descriptor.width))
            print(f"| `{spec}` | {encode:,.0f} | {explain:,.0f} | {encode / explain:.1f}x |")
