"""Encode whole inputs: in memory, or from file to file."""

from .encoding import encode, encode_batches, encode_file
from .features import Features
from .merging import merge, read_features
from .recipes import read_recipe
from .run import Summary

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
