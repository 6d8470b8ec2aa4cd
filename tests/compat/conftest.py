import pytest

from protlag.compat import tools
from protlag.compat.families import ties


@pytest.fixture
def plain_sum(monkeypatch):
    """Python 3.12 changed `sum`, and with it the last digits that were recorded on 3.11."""
    monkeypatch.setattr(ties, "sum", ties.total, False)


@pytest.fixture
def without_tools(monkeypatch):
    """No call is passed on, so a test sees protlag's own answer or error."""
    monkeypatch.setattr(tools, "is_installed", lambda package: False)
