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
    sequences = batch.sequences if isinstance(batch, Profiles) else batch
    headers = ["_".join(name.split()) for name in batch.ids]  # an id ends at a blank
    for name in fields:
        mark = "|" if name == "label" else f" {'_'.join(name.split())}="
        values = ("_".join(str(value).split()) for value in batch.fields[name].tolist())
        headers = [header + mark + value for header, value in zip(headers, values, strict=True)]
    lines = (f">{header}\n{text}\n" for header, text in zip(headers, sequences, strict=True))
    return "".join(lines).encode(errors="backslashreplace")
