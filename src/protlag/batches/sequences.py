"""A batch of sequences."""

from dataclasses import dataclass, field

from .base import Batch


@dataclass(eq=False, repr=False)
class Sequences(Batch[str]):
    """Clean sequences in one buffer: `len`, `.ids`, `[i]` for a `str`, and slices."""

    # What the file holds, "protein" or "nucleotide". None suits any descriptor.
    kind: str | None = field(default=None, kw_only=True)

    def _record(self, start: int, end: int) -> str:
        return self.letters[start:end].tobytes().decode("ascii")
