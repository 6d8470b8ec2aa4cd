"""The ways to normalise a profile's scores before they are multiplied."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.parameters import one_of
from ..kernels import Floats, Scaling, Scores

SCALINGS = {None: Scaling.NONE, "minmax": Scaling.MINMAX, "zscore": Scaling.ZSCORE}
normalization = one_of(None, "sigmoid", "minmax", "zscore")


@np.errstate(over="ignore")
def sigmoid(scores: NDArray[Any]) -> Floats:
    values = np.negative(scores, dtype=np.float64)
    np.exp(values, out=values)
    values += 1
    return np.reciprocal(values, out=values)


SIGMOID_OF_BYTES = sigmoid(np.arange(-128, 128))


def normalized(scores: Scores, normalize: str | None) -> tuple[Scores, Scaling, Floats | None]:
    """The scores, the scaling and the lookup with which a kernel applies `normalize`."""
    if normalize != "sigmoid":
        return scores, SCALINGS[normalize], None
    if scores.itemsize == 1:
        return scores, Scaling.NONE, SIGMOID_OF_BYTES
    return sigmoid(scores), Scaling.NONE, None
