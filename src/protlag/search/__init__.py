"""Make profiles by running MMseqs2 or PSI-BLAST."""

from .make import Outcome, make_profiles

__all__ = ["Outcome", "make_profiles"]
