"""Read the tables that ship with the package."""

import os
from functools import cache

DATA = os.path.join(os.path.dirname(__file__), "data")  # pathlib is slow to import


@cache
def read_rows(name: str, folder: str = DATA) -> dict[str, tuple[str, ...]]:
    """The cells of each row below the heading, by the row's name."""
    with open(f"{folder}/{name}.tsv", encoding="utf-8") as file:
        lines = file.read().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return {row[0]: tuple(row[1:]) for row in rows[1:]}


@cache
def read_numbers(name: str, folder: str = DATA) -> dict[str, tuple[float, ...]]:
    return {key: tuple(map(float, cells)) for key, cells in read_rows(name, folder).items()}
