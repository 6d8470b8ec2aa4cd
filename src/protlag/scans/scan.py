"""What windows and mutants share, as a step of a run between reading and computing."""

from hashlib import sha256
from typing import ClassVar

from .expansion import Expansion, Parents
from .lists import ItemList


class Scan:
    name: ClassVar[str]  # of its command, and in a recipe
    listed: ItemList | None = None  # the sites or substitutions, if the user gave any

    def expand(self, parents: Parents, as_listed: bool = False) -> Expansion:
        """The records to make. They follow their parents' order, or else that of the list."""
        raise NotImplementedError

    def settings(self) -> dict[str, object]:
        return {}

    def description(self) -> dict[str, object]:
        """For the recipe. The list's checksum lets `merge` notice shards that had other lists."""
        described = {"name": self.name, **self.settings()}
        if self.listed:
            entries = repr([entry[:3] for entry in self.listed.entries])
            described["list"] = sha256(entries.encode()).hexdigest()
        return described
