import sys
from functools import reduce
from operator import add

import pytest

from protlag.compat import tools


@pytest.fixture
def plain_sum(monkeypatch):
    """Python 3.12 changed `sum`, and with it the tools' last digits. We give those of 3.11."""

    def install(package):
        for name, module in list(sys.modules.items()) if sys.version_info >= (3, 12) else ():
            if name.startswith(f"{package}."):
                monkeypatch.setattr(module, "sum", lambda terms: reduce(add, terms, 0), False)

    return install


@pytest.fixture
def without_tools(monkeypatch):
    """No call is passed on, so a test sees protlag's own answer or error."""
    monkeypatch.setattr(tools, "is_installed", lambda package: False)
