"""What a run has met, so that each kind of warning is given once."""

import sys
import warnings
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple, Self

from .errors import DataWarning, InputError

EXAMPLES = 3


class WarningKind(NamedTuple):
    """`text` follows a count of the `noun`, as in "2 records with masked letters"."""

    name: str
    text: str
    noun: str = "record"


REJECTED = WarningKind("rejected", "rejected")


def counted(count: int, noun: str = "record") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Report:
    """A count and the first few ids for each kind of warning, and the records that were rejected.

    The reports of chunks add up in input order. As a context, a report warns when it ends.
    """

    def __init__(self) -> None:
        self.counts: dict[WarningKind, int] = {}
        self.examples: dict[WarningKind, list[str]] = {}
        self.rejects: list[InputError] = []

    def add(self, kind: WarningKind, ids: Iterable[str], count: int = 1) -> None:
        """Note `count` records. `ids` may be lazy: only the first few are taken."""
        if count:
            self.counts[kind] = self.counts.get(kind, 0) + count
            examples = self.examples.setdefault(kind, [])
            examples.extend(islice(ids, EXAMPLES - len(examples)))

    def reject(self, error: InputError) -> None:
        self.rejects.append(error.with_traceback(None))
        self.add(REJECTED, [f"({error})"])

    def update(self, later: "Report") -> None:
        self.rejects += later.rejects
        for kind, count in later.counts.items():
            self.add(kind, later.examples[kind], count)

    def count(self, name: str) -> int:
        return sum(count for kind, count in self.counts.items() if kind.name == name)

    def clear(self) -> None:
        self.counts, self.examples, self.rejects = {}, {}, []

    def forget(self, *names: str) -> None:
        self.counts = {kind: count for kind, count in self.counts.items() if kind.name not in names}

    def messages(self) -> list[str]:
        return [
            f"{counted(count, kind.noun)} {kind.text}: "
            + ", ".join(self.examples[kind] + ["..."] * (count > len(self.examples[kind])))
            for kind, count in self.counts.items()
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
