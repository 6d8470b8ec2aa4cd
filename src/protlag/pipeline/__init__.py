"""Encode whole inputs: in memory, or from file to file."""

from .fasta import write_fasta
from .features import Features
from .functions import encode, encode_batches, encode_file
from .merging import merge
from .reading import read_features
from .recipes import read_recipe
from .run import Summary
from .scanning import mutants, windows

__all__ = [
    "Features",
    "Summary",
    "encode",
    "encode_batches",
    "encode_file",
    "merge",
    "mutants",
    "read_features",
    "read_recipe",
    "windows",
    "write_fasta",
]
