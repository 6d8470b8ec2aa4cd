"""Time each counting family beside a numba loop and beside filling its output, on one thread."""

import argparse
from functools import partial

import numpy as np
from count_rivals import RIVALS, rival
from timing import best_times
from workloads import protein_lengths, records_for

from protlag.pipeline.specs import parse_descriptor


def calls_for(spec, records):
    """Ours, numba's and a fill, after checking that the first two agree."""
    descriptor = parse_descriptor(spec)
    if records == "peptides" and hasattr(descriptor, "length"):
        descriptor = descriptor.replace(length=20)
    most = 4_000_000 // descriptor.width
    lengths = (
        [20] * min(20_000, most) if records == "peptides" else protein_lengths(min(1000, most))
    )
    batch = records_for(descriptor, np.clip(lengths, 0, getattr(descriptor, "length", None)))
    if descriptor.takes == "profiles":  # the loop knows nothing of rows of zeros
        batch.percentages[~batch.percentages.any(axis=1), 0] = 100
    ours, theirs = partial(descriptor, batch, threads=1), rival(spec, descriptor, batch)
    np.testing.assert_allclose(ours(), theirs(), 1e-9, 1e-12)
    return len(batch.letters), [ours, theirs, partial(np.full, (len(batch), descriptor.width), 1.0)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="*", default=list(RIVALS), help=", ".join(RIVALS))
    print(f"{'':<46}{'M residues/s':>13}{'numba/ours':>12}{'ours/fill':>11}")
    for spec in parser.parse_args().specs:
        for records in ("proteome", "peptides"):
            residues, calls = calls_for(spec, records)
            ours, theirs, fill = best_times(calls, 0.15)
            speed = residues / ours / 1e6
            print(
                f"{spec:<36}{records:<10}{speed:>13,.0f}{theirs / ours:>12.1f}{ours / fill:>11.1f}"
            )


if __name__ == "__main__":
    main()
