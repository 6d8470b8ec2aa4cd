"""A batch of sequences as one flat array, in which any lag is a single vector operation."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arguments import SHORT, Bytes, Coding, Floats, Integers, Task


class Layout:
    """The codes of all records, each followed by enough masks that no lag reaches the next."""

    def __init__(self, job: Task, letters: Bytes, coding: Coding, reach: int) -> None:
        lengths = np.diff(job.offsets)
        self.job = job
        self.reach = min(reach, int(lengths.max(initial=0)))
        gap = self.reach + coding.word
        self.spans = lengths + gap
        self.starts = np.cumsum(self.spans) - self.spans
        self.size = int(self.spans.sum())
        self.mask = coding.radix**coding.word

        classes = np.frombuffer(coding.classes * 8, np.uint8)
        flat = np.full(self.size + gap, coding.radix, np.uint8)
        runs = np.column_stack((lengths, self.spans - lengths)).ravel()
        inside = np.repeat(np.tile([True, False], len(lengths)), runs)
        flat[: self.size][inside] = classes.take(letters[job.offsets[0] : job.offsets[-1]])
        parts = [flat[i : i + self.size + self.reach] for i in range(coding.word)]
        self.codes = join_codes(parts, coding.radix)
        self.known = self.codes < self.mask

    def shifted(self, values: NDArray[Any], lag: int) -> NDArray[Any]:
        return values[..., min(lag, self.reach) :][..., : self.size]

    def known_pairs(self, lag: int) -> NDArray[np.bool_]:
        return self.known[: self.size] & self.shifted(self.known, lag)

    def sum_records(self, values: NDArray[Any]) -> Floats:
        return np.add.reduceat(values, self.starts, axis=-1, dtype=np.float64)

    def tally(self, columns: NDArray[Any], width: int) -> Integers:
        """Count the columns of each record. Column `width` stands for none."""
        cells = np.repeat(np.arange(len(self.starts)) * (width + 1), self.spans)
        cells += columns[: self.size]
        counts = np.bincount(cells, minlength=len(self.starts) * (width + 1))
        return counts.reshape(-1, width + 1)[:, :width]

    def mark_short(self, short: NDArray[np.bool_], out: Floats) -> None:
        self.job.flags[short] |= SHORT
        out[short] = self.job.missing


def join_codes(parts: list[NDArray[Any]], radix: int) -> NDArray[Any]:
    """Words in base `radix`. One that holds a mask becomes radix ** len(parts)."""
    if len(parts) == 1:
        return parts[0]
    words = parts[0].astype(np.int32)
    masked = parts[0] == radix
    for part in parts[1:]:
        words *= radix
        words += part
        masked |= part == radix
    words[masked] = radix ** len(parts)
    return words
