"""Composition, transition and distribution of residue classes."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from ..batches import Sequences
from ..core.descriptor import SequenceDescriptor
from ..core.labels import Labels
from ..core.parameters import one_of
from ..errors import ParameterError
from ..kernels import Coding, Floats, Job
from ..tables import group_coding, read_rows


def choose_partitions(name: str, given: Any, known: Iterable[str]) -> tuple[str, ...]:
    chosen = (given,) if isinstance(given, str) else given
    if not isinstance(chosen, list | tuple) or not 0 < len(set(map(str, chosen))) == len(chosen):
        raise ParameterError(f"{name} must list one or more partitions, each once, not {given!r}")
    return tuple(one_of(*known)(name, partition) for partition in chosen)


def _partitions(name: str, given: Any) -> tuple[str, ...]:
    known = tuple(read_rows("ctd_groups"))
    return known if given is None else choose_partitions(name, given, known)


@lru_cache(maxsize=16)
def partition_codings(partitions: tuple[str, ...]) -> tuple[Coding, ...]:
    return tuple(group_coding(read_rows("ctd_groups")[name]) for name in partitions)


class CTD(SequenceDescriptor):
    """Composition, transition and distribution of three classes, for each of 13 partitions.

    C = (members of the class) / L
    T = (neighbours in two given classes, in either order) / (L - 1)
    D = 100 position / L of members 1, m/4, m/2, 3m/4 and m (rounded down, at least 1); 0 if m = 0

    Dubchak et al. (1995) PNAS 92:8700.

    Parameters
    ----------
    properties : names, optional
        The partitions to use, such as 'charge' or 'volume', in place of all 13.

    Examples
    --------
    >>> values = protlag.CTD()("MKVLAGHWRTYPE")
    >>> values.shape, values[-2:].round(3)
    ((273,), array([76.923, 92.308]))
    """

    name = "ctd"
    properties: Any = None  # all 13

    checks = {"properties": _partitions}
    min_length = 2

    def labels(self) -> Labels:
        return (
            Labels("{}.C{}", self.properties, "123")
            + Labels("{}.T{}", self.properties, ("12", "13", "23"))
            + Labels("{}.D{}.{}", self.properties, "123", (0, 25, 50, 75, 100))
        )

    def compute(self, batch: Sequences, out: Floats, job: Job) -> None:
        job.kernels.class_patterns(job, batch.letters, partition_codings(self.properties), out)
