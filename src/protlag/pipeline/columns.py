"""The names of the columns of several descriptors side by side."""

from collections.abc import Iterator, Sequence

from ..descriptors import Descriptor


class Columns:
    """The names, made as they are iterated.

    A descriptor that would repeat a name gets a number: `pseaac.A`, then `pseaac_2.A`. The number
    is its place among the descriptors of that name.
    """

    def __init__(self, descriptors: Sequence[Descriptor]) -> None:
        self.descriptors = descriptors

    def __iter__(self) -> Iterator[str]:
        for place, descriptor in enumerate(self.descriptors):
            prefix = descriptor.name.replace("-", "_")
            namesakes = [d for d in self.descriptors[:place] if d.name.replace("-", "_") == prefix]
            if any(_overlap(descriptor, namesake) for namesake in namesakes):
                prefix += f"_{len(namesakes) + 1}"
            yield from (f"{prefix}.{label}" for label in descriptor.labels())


def _overlap(*pair: Descriptor) -> bool:
    narrow, wide = sorted(pair, key=lambda descriptor: descriptor.width)
    return not set(narrow.labels()).isdisjoint(wide.labels())
