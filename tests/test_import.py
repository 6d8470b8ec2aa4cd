import subprocess
import sys

HEAVY = {
    *("aaindex", "dask", "matplotlib", "orjson", "pandas", "polars", "pyarrow", "pyhmmer"),
    *("sklearn", "tqdm", "xopen", "protlag.compat", "protlag.cli"),
}


def test_importing_and_encoding_load_no_extra():
    code = "import sys, protlag; protlag.encode(['MKV' * 20], protlag.Moran()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "protlag.kernels" in loaded
    assert HEAVY.isdisjoint(loaded)
