import numpy as np
from numpy.typing import NDArray

from .arguments import Integers
from .count_arguments import Entries
from .reference.counts import *  # noqa: F403

def copy_entries(
    block: Entries,
    shift: int,
    places: Integers,
    columns: NDArray[np.int32],
    data: NDArray[np.floating],
) -> None:
    """Copy each row to its place, with `shift` added to its columns, and move the place on."""
