"""FASTA, for windows and mutants that are to go to another program."""

from collections.abc import Iterable
from pathlib import Path

from ...batches import Profiles, Sequences
from ..names import FASTA_SUFFIXES, format_suffix

FASTA = "fasta"


def is_fasta(path: str | None, output_format: str | None) -> bool:
    by_name = path is not None and format_suffix(Path(path).name) in FASTA_SUFFIXES
    return output_format == FASTA if output_format else by_name


def fasta_text(batch: Sequences | Profiles, fields: Iterable[str]) -> bytes:
    """A label follows the id after a bar, and other fields follow as name=value."""
    headers = ["_".join(name.split()) for name in batch.ids]  # an id ends at a blank
    for name in fields:
        mark = "|" if name == "label" else f" {'_'.join(name.split())}="
        values = ("_".join(str(value).split()) for value in batch.fields[name].tolist())
        headers = [header + mark + value for header, value in zip(headers, values, strict=True)]
    lines = (f">{header}\n{text}\n" for header, text in zip(headers, _texts(batch), strict=True))
    return "".join(lines).encode(errors="backslashreplace")


def _texts(batch: Sequences | Profiles) -> Iterable[str]:
    """A profile's window is clipped at the ends, but in text only padding keeps its centre."""
    if isinstance(batch, Sequences):
        return batch
    site, start, size = batch.facts.site, batch.facts.start, batch.facts.size
    if site is None or start is None or size is None or batch.facts.padding is not None:
        return batch.sequences
    places = zip(batch.sequences, size // 2 - (site - start), size, strict=True)
    return [("X" * before + text).ljust(whole, "X") for text, before, whole in places]
