"""Drop-in for protlearn."""

from ..modules import stand_in_for_tool

stand_in_for_tool(globals())
