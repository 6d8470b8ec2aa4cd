"""Encode whole inputs: in memory, or from file to file."""

from .features import Features
from .files import Summary, encode_file
from .memory import encode
from .parts import merge, read_features
from .recipes import read_recipe
from .stream import encode_batches

__all__ = [
    "Features",
    "Summary",
    "encode",
    "encode_batches",
    "encode_file",
    "merge",
    "read_features",
    "read_recipe",
]
