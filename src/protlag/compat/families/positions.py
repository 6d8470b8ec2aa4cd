"""iFeature's descriptors by position. They pad a shorter record, which the drop-ins refuse."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ... import descriptors
from ...batches import Sequences
from ...core.labels import lags
from ...core.parameters import integer, one_of
from ...descriptors.positional import ByPosition
from ...kernels import Floats, Job
from ...limits import MAX_WIDTH
from ...tables import Scale, as_scales
from .base import ALPHABETICAL, OverCore
from .words import residue_order


class Code(NamedTuple):
    template: str  # may use {position}, {channel}, and the column's {number}
    positional: Mapping[str, Any]  # the parameters of the core's descriptor
    masked: float = 0.0  # the value of an unknown letter, which the core's table lacks


class InPlaces(OverCore):
    """Some channels for each position."""

    length: int = 21

    checks = {"length": integer(1, MAX_WIDTH)}
    reach = 0
    deletes_unknown = False
    template: ClassVar[str]
    channels: ClassVar[Sequence[str]] = ()  # if the tool's names are not those of the core

    def labels(self) -> list[str]:
        assert isinstance(self.core, ByPosition)
        places = product(lags(self.core.shape[0]), self.channels or self.core.channels)
        return [
            self.template.format(position=position, channel=channel, number=number)
            for number, (position, channel) in enumerate(places, 1)
        ]


class Coded(InPlaces):
    """One of the tool's codes for the letter at each position."""

    code: str = "binary"

    codes: ClassVar[Mapping[str, Code]] = {}
    template = property(lambda self: self.codes[self.code].template)

    def validate(self) -> None:
        one_of(*self.codes)("code", self.code)

    @cached_property
    def core(self) -> descriptors.Positional:
        return descriptors.Positional(self.length, **self.codes[self.code].positional)

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        super().fill(batch, out, job)
        if masked := self.codes[self.code].masked:
            out += masked


class Properties(InPlaces):
    """The properties of the residue at each position."""

    properties: Any = ()

    checks = {"properties": lambda _, given: as_scales(given)}

    @cached_property
    def core(self) -> descriptors.Positional:
        return descriptors.Positional(self.length, self.properties)


class Sliding(InPlaces):
    """The composition of a window that slides along the record."""

    window: int = 5

    checks = {"window": integer(1)}
    wraps = descriptors.EAAC


class OrderedSliding(Sliding):
    """The composition of a window that slides along the record."""

    order: str = ALPHABETICAL  # type: ignore[misc]

    checks = {"order": residue_order}
    fixed = property(lambda self: {"groups": tuple(self.order)})


class RunningShares(InPlaces):
    """The share of the words so far that equal the one at each position. A gap is a letter."""

    size: ClassVar[int] = 1

    @cached_property
    def core(self) -> descriptors.Positional:
        numbers = Scale("number", (1.0, 2.0, 3.0, 4.0))
        return descriptors.Positional(self.length, numbers, alphabet="dna")

    def labels(self) -> list[str]:
        return list(map(str, lags(self.length - self.size + 1)))

    def fill(self, batch: Sequences, out: Floats, job: Job) -> None:
        bases = np.empty((len(out), self.length))
        super().fill(batch, bases, job)
        words = bases if self.size == 1 else 5 * bases[:, :-1] + bases[:, 1:]
        for word in np.unique(words):
            is_word = words == word
            np.copyto(out, is_word.cumsum(axis=1), where=is_word)
        out /= np.arange(1, out.shape[1] + 1)
