"""Encode whole inputs: in memory, or from file to file."""

__all__: list[str] = []
