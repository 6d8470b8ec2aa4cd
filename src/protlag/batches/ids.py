"""The list of ids that a batch hands out."""

from collections.abc import Callable
from typing import Self

from .texts import Names


class Ids(list[str]):
    """A copy of a batch's names, which the batch hands out again until somebody changes it.

    So `batch.ids[i]` costs nothing in a loop, and `batch.ids.sort()` relabels no record.
    """

    source: Names | None = None  # the names that it still equals

    @classmethod
    def of(cls, names: Names) -> Self:
        ids = cls(map(str, names) if isinstance(names, range) else names)
        ids.source = names
        return ids

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        return list, (list(self),)


def _parting(change: Callable[..., object]) -> Callable[..., object]:
    def method(ids: Ids, *arguments: object, **keywords: object) -> object:
        ids.source = None
        return change(ids, *arguments, **keywords)

    return method


for _name in (
    *("append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"),
    *("__setitem__", "__delitem__", "__iadd__", "__imul__"),
):
    setattr(Ids, _name, _parting(getattr(list, _name)))
