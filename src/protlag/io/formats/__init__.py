"""One module for each format, imported when a file of that format is met.

Each has `read(file, options)`, which yields batches of sequences, single profiles and errors.
"""

from functools import cache
from importlib import import_module
from types import ModuleType

MODULES = {"a3m": "alignment", "a2m": "alignment", "aligned-fasta": "alignment"}
MODULES |= {"annotated-fasta": "fasta", "score-table": "score_table"}


@cache
def load_format(name: str) -> ModuleType:
    return import_module(f"{__name__}.{MODULES.get(name, name)}")
