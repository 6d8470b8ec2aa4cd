"""Any descriptor, of one part of each record or of several."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..batches import Batch
from ..core.descriptor import Descriptor
from ..core.labels import Labels, lags
from ..core.parameters import check_int, integer
from ..errors import ParameterError
from ..kernels import Floats, Integers, Job
from ..kernels.count_arguments import Entries
from ..limits import MAX_RECORD_LENGTH
from ..tables import Alphabet
from .places import cut, extents
from .positional import ByPosition


def one_descriptor(name: str, given: object) -> Descriptor:
    if not isinstance(given, Descriptor):
        example = given.__name__ if isinstance(given, type) else "AAC"
        raise ParameterError(f"{name} must be one descriptor, such as {example}(), not {given!r}")
    if any(field.metadata.get("input") for field in dataclasses.fields(given)):
        raise ParameterError(f"{given.name} describes whole records by their ids, and no parts")
    return given


def _size_or_none(name: str, given: object) -> int | None:
    return None if given is None else check_int(name, given, 1, MAX_RECORD_LENGTH)


class OfParts(Descriptor):
    """The rows that another descriptor gives for some parts of a record, side by side."""

    descriptor: Descriptor

    takes = "sequences"  # an instance takes what its descriptor does
    checks = {"descriptor": one_descriptor}

    def validate(self) -> None:
        self._keep("takes", self.descriptor.takes)
        self._keep("working_width", self.descriptor.working_width)

    @property
    def part_names(self) -> list[str]:
        raise NotImplementedError

    def bounds(self, lengths: Integers) -> Iterator[tuple[Integers, Integers]]:
        """For each part, where it starts and stops in records of these lengths."""
        raise NotImplementedError

    @property
    def symbols(self) -> Alphabet | None:
        return self.descriptor.symbols

    @property
    def writes_float32(self) -> bool:
        return self.descriptor.writes_float32

    @property
    def cost(self) -> int:
        return self.descriptor.cost

    @property
    def width(self) -> int:
        return len(self.part_names) * self.descriptor.width

    def labels(self) -> Labels:
        return Labels("{}.{}", self.part_names, self.descriptor.columns)

    def compute(self, batch: Batch[Any], out: Floats, job: Job) -> None:
        width = self.descriptor.width
        for index, (part, _) in enumerate(self.cuts(batch)):
            block = out[:, index * width : (index + 1) * width]
            self.descriptor.compute(part, block, job._replace(offsets=part.offsets))

    @property
    def entries_per_position(self) -> int:
        return self.descriptor.entries_per_position

    def entries(self, batch: Batch[Any], job: Job) -> Iterator[Entries]:
        for part, _ in self.cuts(batch):
            yield from self.descriptor.entries(part, job._replace(offsets=part.offsets))

    def cuts(self, batch: Batch[Any]) -> Iterator[tuple[Batch[Any], Integers]]:
        """Each part of the records, and how many of each one's positions come before it."""
        lacking, sizes = extents(batch)
        is_whole = np.array_equal(sizes, batch.lengths)
        for starts, stops in self.bounds(sizes):
            part = cut(batch, starts, stops, None if is_whole else lacking)
            yield part, (starts - lacking).clip(0)


class Region(OfParts):
    """Another descriptor, of the start, the end or the middle of each record.

    Leave out skip_first and skip_last positions, and keep the first or the last of the rest.
    A record with fewer positions gives all that it has.

    Pfeature offers such parts of a sequence too.

    Parameters
    ----------
    descriptor : Descriptor
        Any descriptor of sequences or of profiles.
    first, last : int, optional
        The positions to keep at the N terminus, or at the C terminus.
    skip_first, skip_last : int
        The positions to leave out at each end beforehand.

    Examples
    --------
    >>> start = protlag.Region(protlag.AAC(), first=4)
    >>> start.columns[0], float(start("MAAKLLLLLL")[0])
    ('region.first4.aac.A', 0.5)
    """

    name = "region"
    first: int | None = None
    last: int | None = None
    skip_first: int = 0
    skip_last: int = 0

    checks = {
        "first": _size_or_none,
        "last": _size_or_none,
        "skip_first": integer(0, MAX_RECORD_LENGTH),
        "skip_last": integer(0, MAX_RECORD_LENGTH),
    }

    def validate(self) -> None:
        super().validate()
        if self.first and self.last:
            raise ParameterError("give first or last; for both ends, use one region for each")
        if not self.part_names[0]:
            raise ParameterError("a region needs first, last, skip_first or skip_last")
        needed, size = self.descriptor.min_length, self.first or self.last
        if size and size < needed:
            raise ParameterError(
                f"a region of {size} is too short for {self.descriptor!r}, "
                f"which needs {needed} positions"
            )

    @property
    def part_names(self) -> list[str]:
        keys = ("skip_first", "skip_last", "first", "last")
        return [".".join(f"{key}{getattr(self, key)}" for key in keys if getattr(self, key))]

    @property
    def min_length(self) -> int:
        needed = self.descriptor.min_length
        return needed and self.skip_first + needed + self.skip_last

    def by_position(self, rows: ArrayLike) -> NDArray[Any]:
        """The rows as a view of shape (records, positions, channels), as in `Positional`."""
        if not isinstance(self.descriptor, ByPosition | Region):
            raise ParameterError(f"{self.descriptor.name} does not keep positions apart")
        return self.descriptor.by_position(rows)

    def bounds(self, lengths: Integers) -> Iterator[tuple[Integers, Integers]]:
        starts = np.minimum(lengths, self.skip_first)
        stops = np.maximum(lengths - self.skip_last, starts)
        if self.first:
            stops = np.minimum(stops, starts + self.first)
        if self.last:
            starts = np.maximum(starts, stops - self.last)
        yield starts, stops


class Split(OfParts):
    """Another descriptor, of each of some parts of nearly equal length.

    Part j of n holds the positions after floor((j - 1) L / n), up to floor(j L / n).

    Pfeature offers such parts of a sequence too.

    Parameters
    ----------
    descriptor : Descriptor
        Any descriptor of sequences or of profiles.
    parts : int
        The number of parts.

    Examples
    --------
    >>> halves = protlag.Split(protlag.AAC(), parts=2)
    >>> halves.columns[::20], halves("AAAKALLL")[::20].tolist()
    (['split.1of2.aac.A', 'split.2of2.aac.A'], [0.75, 0.25])
    """

    name = "split"
    parts: int = 3

    checks = {"parts": integer(1)}

    @property
    def part_names(self) -> list[str]:
        return [f"{part}of{self.parts}" for part in lags(self.parts)]

    @property
    def min_length(self) -> int:
        return self.parts * self.descriptor.min_length

    def bounds(self, lengths: Integers) -> Iterator[tuple[Integers, Integers]]:
        for part in range(self.parts):
            yield lengths * part // self.parts, lengths * (part + 1) // self.parts
