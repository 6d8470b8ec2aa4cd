import pytest

from protlag.io import chunks, files


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes small files cross many blocks."""
    monkeypatch.setattr(files, "HEAD_SIZE", 300)
    monkeypatch.setattr(files, "BLOCK_SIZE", 1500)
    monkeypatch.setattr(chunks, "FILES_BYTES", dict.fromkeys(chunks.FILES_BYTES, 1500))
