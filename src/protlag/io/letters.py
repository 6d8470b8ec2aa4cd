"""What the readers of sequences share."""

import numpy as np

from ..kernels import Bytes, Integers
from ..limits import MAX_RECORD_LENGTH

TOO_LONG = f"longer than the limit of {MAX_RECORD_LENGTH:,} residues"
SAMPLE_SIZE = 1 << 16
# Less than both of these could as well be a few peptides rich in A, C, G and T.
ENOUGH_IN_ALL, ENOUGH_IN_ONE = 60, 20
# EFILPQ are no code for any base, and make up a third of a typical protein.
BASE, NO_BASE = 1, 2
CLASSES = bytes(BASE * (byte in b"ACGTUN") + NO_BASE * (byte in b"EFILPQ") for byte in range(256))


def guess_kind(letters: Bytes, offsets: Integers, alphabet: str | None) -> str | None:
    """What the first records of a file hold, if that is clear: protein or nucleotide."""
    if alphabet:
        return "protein" if alphabet == "protein" else "nucleotide"
    classes = np.frombuffer(letters[:SAMPLE_SIZE].tobytes().translate(CLASSES), np.uint8)
    total = len(classes)
    if 10 * np.count_nonzero(classes == BASE) >= 9 * total:
        is_enough = total >= ENOUGH_IN_ALL or np.diff(offsets).max(initial=0) >= ENOUGH_IN_ONE
        return "nucleotide" if is_enough else None
    return "protein" if 10 * np.count_nonzero(classes == NO_BASE) >= total else None


def describe_stray(text: bytes) -> str:
    """Why text that starts with a byte that no sequence holds was refused."""
    if text.startswith(b">"):
        return "'>' inside a sequence line; were files joined without a final newline?"
    character = text.decode(errors="replace")[0]
    shown = f"the byte 0x{text[0]:02X}" if character == "\ufffd" else repr(character)
    return f"{shown} has no place in a sequence"
