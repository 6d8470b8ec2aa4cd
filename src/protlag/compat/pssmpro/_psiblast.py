"""Make profiles with the PSI-BLAST settings that pssmpro uses."""

import os
import warnings
from pathlib import Path

from ...batches import as_sequences
from ...errors import DataWarning, InputError, ProtlagError
from ...io.delimited import read_delimited
from ...io.options import Location


def create_pssm_profile(
    seq_file: Location,
    out_dir: Location,
    psiblast_exec: Location,
    database_prefix: Location,
    num_threads: int = 24,
) -> Location:
    """Write NAME.pssm for each `name,sequence` line, from three iterations of PSI-BLAST."""
    import subprocess

    queries = {}
    for line, cells in read_delimited(seq_file):
        if len(cells) != 2 or not cells[0] or os.sep in cells[0] or cells[0] in queries:
            cause = "expected name,sequence with a new name that can be a file's"
            raise InputError(cause, seq_file, line)
        queries[cells[0]] = cells[1]
    proteins = as_sequences(queries, alphabet="protein")
    os.makedirs(out_dir, exist_ok=True)
    for name, sequence in zip(proteins.ids, proteins, strict=True):
        target = Path(out_dir, f"{name}.pssm").absolute()
        command = [psiblast_exec, "-db", database_prefix, "-num_iterations", "3"]
        command += ["-num_threads", str(num_threads), "-out_ascii_pssm", target]
        search = subprocess.run(
            command, input=f">query\n{sequence}\n", capture_output=True, text=True
        )
        if search.returncode:
            raise ProtlagError(f"PSI-BLAST failed on {name}: {search.stderr.strip()}")
        if not target.exists():
            warnings.warn(f"{name} has no hits, so it has no profile", DataWarning, stacklevel=2)
    return out_dir
