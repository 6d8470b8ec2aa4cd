"""Check an installed protlag: its outputs, its OpenMP, its typing files and its imports."""

import sys
from pathlib import Path

import numpy as np

import protlag

proteins, profiles, threading = sys.argv[1:]
package = Path(protlag.__file__).parent
examples = Path(__file__).parents[1] / "examples"

assert "site-packages" in package.parts
assert (threading == "threads") == protlag.kernels.HAS_OPENMP
assert (package / "py.typed").exists()
for extension in package.rglob("*.so"):
    assert extension.with_name(extension.name.split(".")[0] + ".pyi").exists(), extension

for path, descriptor, records in [
    (proteins, protlag.PseAAC(), protlag.read_sequences(examples / "proteins.fasta")),
    (profiles, protlag.PSSMDT(), protlag.read_profiles(examples / "pssm")),
]:
    expected = descriptor(records, backend="numpy")
    np.testing.assert_allclose(protlag.read_features(path).values, expected, rtol=1e-12)
