"""Patch the tools in a child process. That may be any Python, with or without protlag."""

import os
import sys

_folder = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _folder]

if os.environ.get("PROTLAG_COMPAT"):
    try:
        from protlag.compat.patching import PACKAGES_VARIABLE, patch
    except (ImportError, SyntaxError):
        pass
    else:
        patch(*os.environ[PACKAGES_VARIABLE].split(","))

# This module hides the environment's own, which must still run.
_this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError as error:
    if getattr(error, "name", __name__) != __name__:
        raise
finally:
    sys.modules.setdefault(__name__, _this)
