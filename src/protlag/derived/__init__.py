"""Batches made from other batches."""

__all__: list[str] = []
