"""Readers, one module for each format, and writers."""

from .read import read_profiles, read_sequences

__all__ = ["read_profiles", "read_sequences"]
