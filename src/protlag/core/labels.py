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
        return chain.from_iterable(
            starmap(template.format, product(*axes)) for template, axes in self.blocks
        )


def lags(largest: int) -> range:
    return range(1, largest + 1)
