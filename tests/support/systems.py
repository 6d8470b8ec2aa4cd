"""Marks for tests of what some operating systems lack."""

import os
import shutil
import tempfile
from contextlib import suppress

import pytest


def _makes_links():
    with tempfile.TemporaryDirectory() as folder, suppress(OSError):
        os.symlink("target", link := os.path.join(folder, "link"))
        return os.path.islink(link)
    return False


def _needs(feature, is_there):
    return pytest.mark.skipif(not is_there, reason=f"this system has no {feature}")


HAS_LINKS = _makes_links()
needs_links = _needs("symbolic links", HAS_LINKS)
needs_fork = _needs("fork", hasattr(os, "fork"))
needs_fifos = _needs("named pipes among files", hasattr(os, "mkfifo"))
needs_shell = _needs("POSIX shell", shutil.which("sh"))
needs_signals = _needs("signals between processes", os.name == "posix")
