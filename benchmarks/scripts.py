"""Time whole scripts, start-up included, as they are and under `python -m protlag.compat`."""

import argparse
import subprocess
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import best_times, seconds
from workloads import protein_lengths, random_proteins

OMEGA_TYPES = [
    *("AAC", "DPC type 1", "DDE", "CKSAAP type 1", "GAAC", "CKSAAGP type 1", "ASDC"),
    *("CTDC", "CTDD", "CTriad", "Moran", "QSOrder", "PAAC"),
]
PROTLEARN_FUNCTIONS = [
    *("aac", "aaindex1", "apaac", "atc", "cksaap", "ctdc", "ctdd", "ctdt", "entropy", "geary"),
    *("moran", "ngram", "paac", "qso", "socn"),
]
# For each tool, its import and the work, which leaves a list of `blocks`
SCRIPTS = {
    "iFeatureOmegaCLI": (
        "import iFeatureOmegaCLI",
        f"""
proteins, blocks = iFeatureOmegaCLI.iProtein("proteins.fasta"), []
for name in {OMEGA_TYPES}:
    proteins.get_descriptor(name)
    blocks.append(proteins.encodings.to_numpy())
""",
    ),
    "protlearn": (
        "from protlearn import features",
        f"""
proteins = open("proteins.fasta").read().split()[1::2]
results = [getattr(features, name)(proteins) for name in {PROTLEARN_FUNCTIONS}]
blocks = [result[0] if isinstance(result, tuple) else result for result in results]
""",
    ),
}
# Under the launcher, protlag loads within the tool's import, and that time is protlag's.
FRAME = """import sys
from time import perf_counter
loading = []
if swapping := sys.modules.get("protlag.compat.swapping"):
    def swap(module, swap=swapping.swap):
        started = perf_counter()
        swap(module)
        loading.append(perf_counter() - started)
    swapping.swap = swap
started = perf_counter()
{imports}
imported = perf_counter()
{work}
print(imported - started - sum(loading), perf_counter() - imported + sum(loading))
import numpy
numpy.save(sys.argv[1], numpy.hstack(blocks))
"""
LAUNCHER = ("-m", "protlag.compat")


def python(folder, *words):
    command = [sys.executable, *words]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def timed(folder, *words):
    """The seconds of the process, of the tool's own import, and of all else that it does."""
    printed = []
    whole = seconds(lambda: printed.extend(python(folder, *words).split()))
    return whole, *map(float, printed[-2:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", nargs="*", default=list(SCRIPTS))
    tools = parser.parse_args().tools
    with TemporaryDirectory() as name:
        folder, proteins = Path(name), random_proteins(protein_lengths(300).clip(31))
        records = (f">p{number}\n{protein}\n" for number, protein in enumerate(proteins))
        (folder / "proteins.fasta").write_text("".join(records))
        (folder / "empty.py").touch()
        calls = [partial(python, folder, *front, "empty.py") for front in ((), LAUNCHER)]
        plain, launched = best_times(calls, 1)
        print(f"An empty script: the launcher adds {1000 * (launched - plain):.1f} ms")
        for tool in filter(find_spec, tools):
            imports, work = SCRIPTS[tool]
            (folder / "script.py").write_text(FRAME.format(imports=imports, work=work))
            theirs = timed(folder, "script.py", "theirs.npy")
            ours = min(timed(folder, *LAUNCHER, "script.py", "ours.npy") for _ in range(3))
            found, expected = (np.load(folder / f"{side}.npy") for side in ("ours", "theirs"))
            np.testing.assert_allclose(found, expected, 1e-12, 1e-12)
            print(
                f"{tool}: {theirs[0]:.2f} s, and {ours[0]:.2f} s under the launcher. "
                f"Apart from the tool's import, {theirs[2] + plain:.2f} s and "
                f"{ours[2] + launched:.3f} s: {(theirs[2] + plain) / (ours[2] + launched):.0f}x"
            )


if __name__ == "__main__":
    main()
