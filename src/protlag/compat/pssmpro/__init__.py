"""Drop-in for pssmpro."""

from ..modules import stand_in_for_tool

stand_in_for_tool(globals())
