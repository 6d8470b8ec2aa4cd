"""Drop-in replacements for propy3, protlearn, protpy, pssmpro and iFeatureOmega."""

from .patching import Patch, patch

__all__ = ["Patch", "patch"]
