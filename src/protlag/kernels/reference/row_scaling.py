"""Scale finished rows in place."""

import numpy as np

from ..arguments import UNDEFINED, Floats, Integers, Task


def pseudo_composition(job: Task, out: Floats, leading: int, weight: float) -> None:
    """Turn rows of `leading` frequencies f and lag terms t into (f, w t) / (1 + w sum(t))."""
    denominators = 1 + weight * out[:, leading:].sum(axis=1)
    job.flags[denominators <= 0] |= UNDEFINED
    denominators[denominators <= 0] = np.nan
    out[:, leading:] *= weight
    out /= denominators[:, None]


def rescale_counts(job: Task, out: Floats) -> None:
    """Turn each row of counts into (count - least) / greatest. A row of zeros stays as it is."""
    greatest = out.max(axis=1, keepdims=True)
    out -= out.min(axis=1, keepdims=True)
    out /= np.maximum(greatest, 1)


def standard_scores(job: Task, out: Floats, expected: Floats, totals: Integers) -> None:
    """Turn frequencies f among n > 0 words into (f - p) / sqrt(p (1 - p) / n), for expected p."""
    out -= expected
    out /= np.sqrt(expected * (1 - expected))
    out *= np.sqrt(totals)[:, None]
