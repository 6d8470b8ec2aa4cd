"""Drop-in for protpy's descriptors. Each function returns a data frame of one row."""

from importlib import import_module

from ..modules import stand_in_for_tool
from ..routing import FAST_PATHS

__all__: list[str] = []
for _name in ("autocorrelation", "composition", "conjoint_triad", "ctd", "sequence_order"):
    _module = import_module(f"{__name__}.{_name}")
    __all__ += FAST_PATHS[f"protpy.{_name}"]
    globals().update({name: getattr(_module, name) for name in FAST_PATHS[f"protpy.{_name}"]})

stand_in_for_tool(globals(), unrouted=__all__)
