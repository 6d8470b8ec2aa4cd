"""Time and peak memory of whole commands on large generated input, as a Markdown table.

    python benchmarks/large_runs.py FOLDER [WORDS...]

FOLDER needs 4 GB, and keeps the input for the next time. WORDS pick rows, such as `profiles`.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

REPEATS = 3
DISTINCT_PROFILES = 1_000
RUNS = [
    (100_000, "proteins", "pseaac", "npy"),
    (1_000_000, "proteins", "pseaac", "npy"),
    (1_000_000, "proteins", "pseaac", "parquet"),
    (1_000_000, "proteins", "pseaac", "csv"),
    (20_000, "proteins", "kmer:k=3", "npy"),
    (20_000, "proteins", "kmer:k=3", "parquet"),
    (50, "proteins", "kmer:k=5", "npy"),
    (10_000, "profiles", "pssm-dt", "npy"),
    (100_000, "profiles", "pssm-dt", "npy"),
]


def write_many_proteins(path, count):
    """A generated proteome of 20,000, over and over under new ids."""
    from workloads import write_proteome

    size = min(count, 20_000)
    text = write_proteome(path, size).read_text()
    with path.open("w") as file:
        file.writelines(text.replace(">", f">copy{n}_") for n in range(count // size))
    return path


def write_many_profiles(folder, count):
    """Hard links to a thousand generated profiles, so that 100,000 do not take 8 GB."""
    from workloads import write_profiles

    folder.mkdir()
    distinct = sorted(write_profiles(folder, DISTINCT_PROFILES).iterdir())
    for number in range(DISTINCT_PROFILES, count):
        (folder / f"protein{number}.pssm").hardlink_to(distinct[number % DISTINCT_PROFILES])


def measure(*arguments):
    """The seconds and the peak resident megabytes of a command."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "protlag", *arguments]
    _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - started, usage.ru_maxrss * unit / 1e6


def main(folder, words):
    from multiprocessing import Process

    folder.mkdir(exist_ok=True)
    print("| Input | Descriptor | Output | Seconds | Peak MB |\n|---|---|---|---|---|")
    for count, kind, descriptor, suffix in RUNS:
        if not set(words) <= {str(count), kind, descriptor, suffix}:
            continue
        source, output, trials = folder / f"{count}-{kind}", folder / f"out.{suffix}", []
        if not source.exists():
            # In another process, because a command's peak starts from its parent's size.
            write = write_many_proteins if kind == "proteins" else write_many_profiles
            (writing := Process(target=write, args=(source, count))).start()
            writing.join()
        for _ in range(REPEATS):
            trials.append(measure("encode", source, "-d", descriptor, "-o", output))
            size = output.stat().st_size / 1e6
            output.unlink()
        seconds, peaks = zip(*trials, strict=True)
        row = f"{count:,} {kind} | `{descriptor}` | .{suffix}, {size:,.0f} MB"
        print(f"| {row} | {min(seconds):.2f} | {max(peaks):.0f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
