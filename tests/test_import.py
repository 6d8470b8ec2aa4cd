import subprocess
import sys

import protlag
from protlag import io, pipeline

HEAVY = {
    *("aaindex", "dask", "matplotlib", "pandas", "polars", "pyarrow", "pyhmmer"),
    *("sklearn", "tqdm", "xopen", "protlag.compat", "protlag.cli"),
}


def test_importing_and_encoding_load_no_extra():
    code = "import sys, protlag; protlag.encode(['MKV' * 20], protlag.Moran()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "protlag.kernels" in loaded
    assert HEAVY.isdisjoint(loaded)


def test_every_public_name_is_there():
    for package in (io, pipeline):
        assert set(package.__all__) <= set(protlag.__all__)
    assert all(hasattr(protlag, name) for name in dir(protlag))
    assert not hasattr(protlag, "nothing")
