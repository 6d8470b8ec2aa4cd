"""Drop-in for propy3."""

from ..families.base import E_BEFORE_Q

AALetter = list(E_BEFORE_Q)
