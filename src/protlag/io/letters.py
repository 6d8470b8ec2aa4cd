"""What the readers of sequences share."""

import numpy as np

from ..kernels import Bytes, Integers
from ..limits import MAX_RECORD_LENGTH

TOO_LONG = f"longer than the limit of {MAX_RECORD_LENGTH:,} residues"
SAMPLE_SIZE = 1 << 17
# Less than both of these could as well be a few peptides rich in A, C, G and T.
ENOUGH_IN_ALL, ENOUGH_IN_ONE = 60, 20


def guess_kind(letters: Bytes, offsets: Integers, alphabet: str | None) -> str | None:
    """ "protein", "nucleotide" or None, from the first records of a file."""
    if alphabet:
        return "protein" if alphabet == "protein" else "nucleotide"
    counts = np.bincount(letters[:SAMPLE_SIZE], minlength=128)
    total = counts.sum()
    if 10 * counts[list(b"ACGTUN")].sum() >= 9 * total:
        is_enough = total >= ENOUGH_IN_ALL or np.diff(offsets).max(initial=0) >= ENOUGH_IN_ONE
        return "nucleotide" if is_enough else None
    # These letters are no code for a base, and make up a third of a typical protein.
    return "protein" if 10 * counts[list(b"EFILPQ")].sum() >= total else None


def describe_stray(text: bytes) -> str:
    """Why text that starts with a byte that no sequence holds was refused."""
    if text.startswith(b">"):
        return "'>' inside a sequence line; were files joined without a final newline?"
    character = text.decode(errors="replace")[0]
    shown = f"the byte 0x{text[0]:02X}" if character == "\ufffd" else repr(character)
    return f"{shown} has no place in a sequence"
