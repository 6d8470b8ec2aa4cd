"""Count the Arm instructions that the neon and the portable kernels execute, under qemu.

    python benchmarks/instructions.py PYTHON

PYTHON is a script that starts an Arm64 Python with protlag through qemu-aarch64.
`ci/wheels --test linux-aarch64` leaves one at build/tools/python-linux-aarch64/bin/emulated.
Only the instructions of the two extensions count, and not those of the C library.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
# It prints where the extensions' code lies, and where each job starts and ends in qemu's log.
JOBS = """
import json, os, sys, protlag
from protlag.kernels import _neon, _portable
maps = [line for line in open("/proc/self/maps") if "/_neon." in line or "/_portable." in line]
code = [line.split()[0].split("-") for line in maps if line.split()[2] == "00000000"]
profiles, log, spans = protlag.read_profiles(sys.argv[1], threads=1), sys.argv[2], {}
for descriptor in protlag.PseAAC(), protlag.PSSMDT():
    for backend in "portable", "neon":
        start = os.path.getsize(log)
        descriptor(profiles, backend=backend, threads=1)
        spans[f"{descriptor.name} {backend}"] = start, os.path.getsize(log)
print(json.dumps([code, len(profiles.letters), spans]))
"""


def run(python, log, code):
    variables = {"QEMU_LOG": "in_asm,exec,nochain", "QEMU_LOG_FILENAME": log}
    variables["QEMU_DFILTER"] = ",".join(f"0x{start}..0x{end}" for start, end in code)
    variables |= {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
    command = [python, "-c", JOBS, EXAMPLES / "pssm", log]
    return json.loads(subprocess.check_output(command, env=os.environ | variables))


def main(python):
    with tempfile.NamedTemporaryFile() as log:
        code, *_ = run(python, log.name, [("0", "1")])
        again, residues, spans = run(python, log.name, code)
        text = Path(log.name).read_text()
    if again != code:
        sys.exit("the extensions were loaded at other addresses the second time; run it again")
    sizes = {}  # the instructions in each block that qemu translated, by its address
    for block in re.findall(r"(?m)^IN:.*\n((?:0x.*\n)+)", text):
        sizes[int(block.partition(":")[0], 16)] = block.count("\n")
    for job, (start, end) in spans.items():
        entered = re.findall(r"(?m)^Trace .*?\[\w+/(\w+)/", text[start:end])
        count = sum(sizes[int(address, 16)] for address in entered)
        print(f"{job:18} {count / residues:7.1f} instructions a residue")


if __name__ == "__main__":
    main(sys.argv[1])
