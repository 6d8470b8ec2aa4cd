"""What windows and mutants share, as a step of a run between reading and computing."""

from hashlib import sha256
from typing import ClassVar

from ..core.encoding import Encoding
from .expansion import Expansion, Parents
from .lists import ItemList


class Scan:
    name: ClassVar[str]  # of its command, and in a recipe
    facts: dict[str, str]  # that its records have and that can be kept, with their dtypes
    listed: ItemList | None = None  # the sites or substitutions, if the user gave any

    def expand(self, parents: Parents, as_listed: bool = False) -> Expansion:
        """The records to make. They follow their parents' order, or else that of the list."""
        raise NotImplementedError

    @property
    def has_labels(self) -> bool:
        return bool(self.listed and self.listed.has_labels)

    def check_suits(self, encoding: Encoding) -> None:
        """Refuse descriptors that none of its records could have, before anything is read."""

    def settings(self) -> dict[str, object]:
        return {}

    def description(self) -> dict[str, object]:
        """For the recipe. The list's checksum lets `merge` notice shards that had other lists."""
        described = {"name": self.name, **self.settings()}
        if self.listed:
            entries = repr([entry[:3] for entry in self.listed.entries])
            described["list"] = sha256(entries.encode()).hexdigest()
        return described
