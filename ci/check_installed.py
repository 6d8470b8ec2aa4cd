"""Check an installed protlag: its OpenMP, its backends, its typing files and the examples' outputs.

Usage: check_installed.py openmp|pool OUTPUT_FOLDER [FOLDER_TO_COMPARE_WITH]
"""

import platform
import subprocess
import sys
from pathlib import Path

import numpy as np

import protlag
from protlag.kernels import HAS_OPENMP

threading, *folders = sys.argv[1:]
package = Path(protlag.__file__).parent
examples = Path(__file__).parents[1] / "examples"
extensions = {path.name.split(".")[0] for path in package.glob("kernels/*.so")}
extensions |= {path.stem for path in package.glob("kernels/*.pyd")}

assert "site-packages" in package.parts
assert (threading == "openmp") == HAS_OPENMP
assert (package / "py.typed").exists()
assert extensions <= {path.stem for path in package.glob("kernels/*.pyi")}
assert ("_neon" in extensions) == (platform.machine() in ("aarch64", "arm64"))
assert ({"_avx2", "_avx512"} <= extensions) == (platform.machine() in ("x86_64", "AMD64"))

Path(folders[0]).mkdir(exist_ok=True)
for source, output, descriptor, read in [
    ("proteins.fasta", "proteins.csv", protlag.PseAAC(), protlag.read_sequences),
    ("pssm", "profiles.npy", protlag.PSSMDT(), protlag.read_profiles),
]:
    command = ["encode", examples / source, "-o", Path(folders[0], output)]
    subprocess.run([sys.executable, "-m", "protlag", *command], check=True)
    found, other = (protlag.read_features(Path(folders[place], output)) for place in (0, -1))
    expected = descriptor(read(examples / source), backend="numpy")
    np.testing.assert_allclose(found.values, expected, rtol=1e-12)
    np.testing.assert_array_equal(found.values, other.values)
    assert (found.ids, found.columns) == (other.ids, other.columns)
