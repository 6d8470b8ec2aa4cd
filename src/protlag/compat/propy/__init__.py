"""Drop-in for propy3."""

from ..families.base import E_BEFORE_Q
from ..modules import stand_in_for_tool

AALetter = list(E_BEFORE_Q)


stand_in_for_tool(globals())
