"""The least time that a descriptor's work can take on this machine."""

from functools import cache, partial

import numpy as np
from timing import best_times

from protlag.kernels import available_backends

# A count lands anywhere in a table, so it takes a whole instruction, as a full vector does.
COUNT = {"avx512": 64, "avx2": 32}.get(available_backends()[0], 16)
# Multiply-adds for each row of a profile, where that is not one for each column of the output
ROW_WORK = {
    **dict.fromkeys(("aac-pssm", "ab-pssm", "d-fpssm", "s-fpssm"), 20),
    **dict.fromkeys(("rpm-pssm", "pssm-composition"), 20),
    "edp": 60,
    "rpssm": 130,
    "smoothed-pssm": 0,  # it reads only the first rows
}


@cache
def byte_rate():
    """Multiply-adds a second, times the bytes of an operand, at the rate of BLAS on doubles."""
    matrix = np.ones((384, 384))
    (seconds,) = best_times([partial(np.matmul, matrix, matrix, out=matrix.copy())], 0.2)
    return 8 * len(matrix) ** 3 / seconds


def byte_work(descriptor, batch, has_float_scales):
    """The multiply-adds for each position, times the bytes of the narrowest exact operand."""
    name, lag = descriptor.name, getattr(descriptor, "lag", 0)
    if descriptor.takes == "profiles":
        is_standardized = name in ("pse-pssm", "dp-pssm")
        is_whole = batch.scores.itemsize == 1 and not getattr(descriptor, "normalize", None)
        size = 8 if is_standardized or not is_whole else 2 if name == "pssm-trigrams" else 1
        if size == 8 and lag >= 3 and descriptor.width > 100 * lag:
            size *= 8 / 20  # Winograd's method
        return size * (ROW_WORK.get(name, descriptor.width) + 60 * is_standardized)
    size = 8 if has_float_scales else 2
    if name == "cksaap":
        return COUNT * lag
    if name == "subsequence":  # each letter extends every shorter word
        return 8 * descriptor.width // len(descriptor.members)
    if name == "hydrophobic-moment":
        return 8 * 2 * descriptor.window
    if name in ("ctd", "aac", "scale-means"):  # a comparison for each class
        return 39 if name == "ctd" else 20
    channels = len(getattr(descriptor, "properties", [None]))
    channels *= channels - 1 if name == "cross-covariance" else 1
    return size * lag * channels + COUNT * (not lag or name == "pseknc")


def floor_of(descriptor, batch, budget, dtype="float64", threads=1, has_float_scales=False):
    """Seconds to read the input and fill a new output, or to multiply, whichever is longer."""
    source = batch.scores if descriptor.takes == "profiles" else batch.letters
    fill = partial(np.full, (len(batch), descriptor.width), 1.0, dtype)
    moving = sum(best_times([source.view(np.uint8).max, fill], budget))
    multiplying = len(batch.letters) * byte_work(descriptor, batch, has_float_scales) / byte_rate()
    return max(moving, multiplying) / threads
