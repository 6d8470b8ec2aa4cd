"""Run scripts that use propy3, protlearn, protpy, pssmpro or iFeatureOmega on protlag."""

from .patching import Patch, load_ipython_extension, patch, unload_ipython_extension

__all__ = ["Patch", "load_ipython_extension", "patch", "unload_ipython_extension"]
