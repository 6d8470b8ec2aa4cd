"""Readers, one module for each format, and writers."""

__all__: list[str] = []
