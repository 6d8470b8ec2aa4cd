import socket

import pytest

from protlag.compat.propy.PyPro import GetProDes


def test_aaindex_is_not_downloaded_for_propy(tmp_path, monkeypatch):
    pytest.importorskip("propy")
    for name in ("socket", "getaddrinfo"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("went to the network"))
    monkeypatch.chdir(tmp_path)
    assert GetProDes().GetAAindex1("KYTJ820101")["I"] == 4.5
    assert GetProDes().GetAAindex23("GRAR740104")["CW"] == 215
    assert not list(tmp_path.iterdir())
