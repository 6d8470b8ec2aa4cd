"""One module for each format, imported when a file of that format is met.

Each has `read(file, options)`, which yields batches of sequences or single profiles.
"""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from ..files import InputFile
from ..options import ReadOptions
from ..records import Item

MODULES = {"a3m": "alignment", "a2m": "alignment", "aligned-fasta": "alignment"}


@cache
def load_reader(format_name: str) -> Callable[[InputFile, ReadOptions], Iterator[Item]]:
    return import_module(f"{__name__}.{MODULES.get(format_name, format_name)}").read
