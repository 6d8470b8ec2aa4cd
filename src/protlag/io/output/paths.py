"""The names of an output's files."""

from pathlib import Path

IDS, COLUMNS, RECIPE = ".ids.tsv", ".columns.tsv", ".recipe.json"  # added to the output's name
COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}


def compression_of(path: Path) -> str | None:
    return COMPRESSIONS.get(path.suffix.lower())


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
