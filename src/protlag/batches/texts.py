"""Many short strings in one buffer, which threads can read, hash and write without the GIL."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import SupportsIndex, overload

import numpy as np

from ..kernels import Bytes, Integers, _texts


@dataclass(frozen=True, eq=False)
class Texts(Sequence[str]):
    """String i is the UTF-8 of data[offsets[i]:offsets[i + 1]]. Other bytes read as escapes."""

    data: Bytes
    offsets: Integers

    @classmethod
    def of(cls, strings: "Names") -> "Texts":
        if isinstance(strings, Texts):
            return strings
        if isinstance(strings, range):
            return cls(*_texts.spell_numbers(strings.start, strings.step, len(strings)))
        return cls(*_texts.pack_strings(strings))

    @classmethod
    def gather(
        cls, text: bytes | bytearray | memoryview | Bytes, starts: Integers, ends: Integers
    ) -> "Texts":
        """Copy these parts of a text."""
        return cls(*_texts.gather(text, starts, ends))

    @classmethod
    def concatenate(cls, parts: Sequence["Texts"]) -> "Texts":
        data = np.concatenate([part.data[part.offsets[0] : part.offsets[-1]] for part in parts])
        return cls(data, np.concatenate([[0], *(np.diff(part.offsets) for part in parts)]).cumsum())

    def take(self, indices: Integers) -> "Texts":
        return self.gather(self.data, self.offsets[indices], self.offsets[indices + 1])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[str]:
        return iter(_texts.decode(self.data, self.offsets))

    @overload
    def __getitem__(self, key: SupportsIndex) -> str: ...
    @overload
    def __getitem__(self, key: slice) -> "Texts": ...
    def __getitem__(self, key: SupportsIndex | slice) -> "str | Texts":
        if not isinstance(key, slice):
            index = range(len(self))[key]
            return _texts.decode(self.data, self.offsets[index : index + 2])[0]
        start, stop, step = key.indices(len(self))
        if step != 1:
            return self.take(np.arange(start, stop, step))
        return Texts(self.data, self.offsets[start : max(start, stop) + 1])


# A batch's ids, or the numbers that stand in for them
Names = list[str] | Texts | range


def take_names(names: Names, indices: Integers) -> Names:
    if isinstance(names, Texts):
        return names.take(indices)
    return [str(names[index]) for index in indices.tolist()]
