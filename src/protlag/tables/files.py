"""Read the tables that ship with the package."""

from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")


@cache
def read_rows(name: str, folder: Path = DATA) -> dict[str, tuple[str, ...]]:
    """The cells of each row below the heading, by the row's name."""
    lines = (folder / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return {row[0]: tuple(row[1:]) for row in rows[1:]}


@cache
def read_numbers(name: str, folder: Path = DATA) -> dict[str, tuple[float, ...]]:
    return {key: tuple(map(float, cells)) for key, cells in read_rows(name, folder).items()}
