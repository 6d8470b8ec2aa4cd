"""Column labels that know their number without being spelt out."""

import math
from collections.abc import Collection, Iterator
from itertools import chain, product, starmap


class Labels:
    """A template filled in from every combination of some axes, the last varying fastest."""

    def __init__(self, template: str, *axes: Collection[object]) -> None:
        self.blocks = [(template, axes)]
        self.count = math.prod(map(len, axes))

    def __add__(self, later: "Labels") -> "Labels":
        joined = Labels("")
        joined.blocks, joined.count = self.blocks + later.blocks, self.count + later.count
        return joined

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(starmap(_filled, self.blocks))


def _filled(template: str, axes: tuple[Collection[object], ...]) -> Iterator[str]:
    first, *others = template.split("{}")
    if not others or "{" in first + "".join(others):
        return starmap(template.format, product(*axes))
    # Fields that come in order are joined, which is much faster than formatting millions of words.
    parts = [[f"{item}{after}" for item in axis] for axis, after in zip(axes, others, strict=True)]
    return map("".join, product([first + part for part in parts[0]], *parts[1:]))


def lags(largest: int) -> range:
    return range(1, largest + 1)
