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
FRAME = """from time import perf_counter
{imports}
import numpy, sys
imported = perf_counter()
{work}
numpy.save(sys.argv[1], numpy.hstack(blocks))
print(perf_counter() - imported)
"""
LAUNCHER = ("-m", "protlag.compat")


def python(folder, *words):
    command = [sys.executable, *words]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def timed(folder, *words):
    """The seconds of the whole process, and of its work after the imports."""
    printed = []
    whole = seconds(lambda: printed.extend(python(folder, *words).split()))
    return whole, float(printed[-1])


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
            (folder / "imports.py").write_text(
                FRAME.format(imports=imports, work="blocks = [numpy.zeros(1)]")
            )
            theirs = timed(folder, "script.py", "theirs.npy")
            ours = min(timed(folder, *LAUNCHER, "script.py", "ours.npy") for _ in range(3))
            bare = min(timed(folder, "imports.py", "none.npy") for _ in range(3))
            found, expected = (np.load(folder / f"{side}.npy") for side in ("ours", "theirs"))
            np.testing.assert_allclose(found, expected, 1e-12, 1e-12)
            print(
                f"{tool}: {theirs[0]:.2f} s, and {ours[0]:.2f} s under the launcher. "
                f"Without the {bare[0]:.2f} s of the tool's own import, that is "
                f"{(theirs[0] - bare[0]) / (ours[0] - bare[0]):.0f}x. "
                f"The work alone takes {theirs[1]:.2f} s and {ours[1]:.3f} s."
            )


if __name__ == "__main__":
    main()
