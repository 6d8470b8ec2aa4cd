"""FASTA, for windows and mutants that are to go to another program."""

from collections.abc import Iterable

import numpy as np

from ...batches import Profiles, Sequences
from ..recipe import Recipe
from .rows import Rows
from .writer import VALUES, Buffer, RowWriter

LETTERS = ""  # the field that holds each record's letters, which no column can be called


class FastaWriter(RowWriter):
    def headers(self) -> dict[str, Iterable[Buffer]]:
        return {VALUES: [b""]}  # so that there is a file even without a record

    def bodies(self, rows: Rows) -> dict[str, Buffer]:
        """A label follows the id after a bar, and other fields follow as name=value."""
        headers = list(map(_one_word, rows.ids))
        for name in self.schema.fields:
            mark = "|" if name == "label" else f" {_one_word(name)}="
            values = map(_one_word, rows.fields[name].tolist())
            headers = [start + mark + end for start, end in zip(headers, values, strict=True)]
        lines = map(">{}\n{}\n".format, headers, rows.fields[LETTERS])
        return {VALUES: "".join(lines).encode(errors="backslashreplace")}

    def finish(self, recipe: Recipe | None) -> None:
        super().finish(None)


def rows_of_letters(batch: Sequences | Profiles) -> Rows:
    """Rows with no values, but with every field of the records, and their letters."""
    letters = np.fromiter(_texts(batch), object, len(batch))
    return Rows(batch.names, np.empty((len(batch), 0)), {**batch.fields, LETTERS: letters})


def _one_word(value: object) -> str:
    return "_".join(str(value).split())


def _texts(batch: Sequences | Profiles) -> Iterable[str]:
    """A profile's window is clipped at the ends, but in text only padding keeps its centre."""
    if isinstance(batch, Sequences):
        return batch
    site, start, size = batch.facts.site, batch.facts.start, batch.facts.size
    if site is None or start is None or size is None or batch.facts.padding is not None:
        return batch.sequences
    places = zip(batch.sequences, size // 2 - (site - start), size, strict=True)
    return [("X" * before + text).ljust(whole, "X") for text, before, whole in places]
