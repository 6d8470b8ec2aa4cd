"""Collect the oddities of a run, so that each kind is reported once."""

import sys
import warnings
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple, Self

from .errors import DataWarning

EXAMPLES = 3


class Oddity(NamedTuple):
    """A kind of oddity. `text` follows a count, as in "2 records with masked letters"."""

    name: str
    text: str


def counted(count: int, noun: str = "record") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Notices:
    """A count and the first few ids for each oddity. As a context, it warns when it ends."""

    def __init__(self) -> None:
        self.counts: dict[Oddity, int] = {}
        self.examples: dict[Oddity, list[str]] = {}

    def add(self, oddity: Oddity, ids: Iterable[str], count: int = 1) -> None:
        """Note `count` records. `ids` may be lazy: only the first few are taken."""
        if count:
            self.counts[oddity] = self.counts.get(oddity, 0) + count
            examples = self.examples.setdefault(oddity, [])
            examples.extend(islice(ids, EXAMPLES - len(examples)))

    def update(self, later: "Notices") -> None:
        for oddity, count in later.counts.items():
            self.add(oddity, later.examples[oddity], count)

    def count(self, name: str) -> int:
        return sum(count for oddity, count in self.counts.items() if oddity.name == name)

    def messages(self) -> list[str]:
        return [
            f"{counted(count)} {oddity.text}: "
            + ", ".join(self.examples[oddity] + ["..."] * (count > len(self.examples[oddity])))
            for oddity, count in self.counts.items()
        ]

    def warn(self) -> None:
        if self.counts:
            level = _first_level_outside_package()
            for message in self.messages():
                warnings.warn(message, DataWarning, stacklevel=level)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None:
            self.warn()


def _first_level_outside_package() -> int:
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("protlag."):
        frame, level = frame.f_back, level + 1
    return level
