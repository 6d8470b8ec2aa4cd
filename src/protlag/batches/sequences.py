"""A batch of sequences."""

from dataclasses import dataclass, field

from .base import Batch


@dataclass(eq=False, repr=False)
class Sequences(Batch[str]):
    """Clean sequences in one buffer, as `read_sequences` and `as_sequences` give them.

    Index it with a number for one `str`, or with a slice, a list of numbers or a mask for a batch.

    Attributes
    ----------
    ids : list of str
        Each record's id, or its number from 0 if the records had none.
    labels : ndarray or None
        Each record's label, if labels were read.
    y : ndarray
        The labels as numbers. A label that is missing, or that is no number, is an error.
    lengths : ndarray
        The number of residues in each record.
    fields : mapping of arrays
        What else is known of each record, such as a window's `parent`, `start` and `end`.

    Examples
    --------
    >>> batch = protlag.as_sequences({"a": "mkvl", "b": "ACDEF"})
    >>> batch[0], batch[1:].ids, batch.lengths
    ('MKVL', ['b'], array([4, 5]))
    """

    # What the file holds, "protein" or "nucleotide". None suits any descriptor.
    kind: str | None = field(default=None, kw_only=True)

    def _record(self, start: int, end: int) -> str:
        return self.letters[start:end].tobytes().decode("ascii")
