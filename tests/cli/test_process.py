"""How the real process ends: killed, interrupted, out of space, or cut off by its reader."""

import os
import signal
import subprocess
import time
from subprocess import PIPE

import pytest
from support.runs import COMMAND, contents, fasta_text, output_path, some_proteins
from support.systems import needs_signals

import protlag

TEXT = fasta_text(some_proteins()).encode()


def hear_ctrl_c():
    """A job in the background inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def fasta(tmp_path):
    (path := tmp_path / "in.fasta").write_bytes(TEXT * 100)
    return path


@needs_signals
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_leaves_the_older_output(fasta, tmp_path, name):
    number = signal.Signals[name]
    with pytest.warns(protlag.DataWarning):
        protlag.encode_file(fasta, output := tmp_path / "out.npy", "aac")
    before = contents(tmp_path)
    with subprocess.Popen(
        [*COMMAND, "encode", "-", "-o", output],
        stdin=PIPE,
        stderr=PIPE,
        bufsize=0,
        preexec_fn=hear_ctrl_c,
    ) as process:
        while not any(path.stat().st_size for path in tmp_path.glob(".*.partial")):
            process.stdin.write(TEXT * 100)
        time.sleep(0.1)
        process.send_signal(number)
        assert process.wait(20) == -number
        assert process.stderr.read() == b"protlag: interrupted\n" * (number != signal.SIGKILL)
    after = contents(tmp_path)
    if number == signal.SIGKILL:
        after = {name: data for name, data in after.items() if not name.endswith(".partial")}
    assert after == before


@pytest.mark.parametrize("suffix", ["csv.gz", "npy", "parquet"])
def test_running_out_of_space_leaves_the_older_output(fasta, tmp_path, suffix):
    resource = pytest.importorskip("resource")
    (output := output_path(tmp_path, suffix)).write_text("older")
    before = contents(tmp_path)
    done = subprocess.run(
        [*COMMAND, "encode", fasta, "-o", output],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert (done.returncode, done.stderr) == (1, f"protlag: error: {output}: File too large\n")
    assert contents(tmp_path) == before


def test_a_closed_pipe_ends_the_run_quietly(fasta):
    with subprocess.Popen([*COMMAND, "encode", fasta], stdout=PIPE, stderr=PIPE) as process:
        assert process.stdout.readline().startswith(b"id\tpseaac.A")
        process.stdout.close()
        status = 141 if os.name == "nt" else -signal.SIGPIPE
        assert (process.wait(20), process.stderr.read()) == (status, b"")


@needs_signals
def test_ctrl_c_is_heard_while_the_pipe_is_full(fasta):
    with subprocess.Popen(
        [*COMMAND, "encode", fasta], stdout=PIPE, preexec_fn=hear_ctrl_c
    ) as process:
        process.stdout.read(10_000)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == -signal.SIGINT


def test_standard_input_is_not_replaced(tmp_path):
    (table := tmp_path / "in.csv").write_text("id,sequence\na,MKLV\n")
    with table.open() as file:
        done = subprocess.run([*COMMAND, "encode", "-", "-o", table], stdin=file, stderr=PIPE)
    assert b"also an input" in done.stderr
    assert table.read_text() == "id,sequence\na,MKLV\n"


def test_a_plain_run_imports_nothing_heavy(fasta, tmp_path):
    command = [COMMAND[0], "-X", "importtime", *COMMAND[1:], "encode", fasta, "-o", "out.csv"]
    report = subprocess.run(command, stderr=PIPE, text=True, cwd=tmp_path, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "numpy" in imported
    assert not imported & {"tqdm", "xopen", "pandas", "pyarrow", "aaindex"}
