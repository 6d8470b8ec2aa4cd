"""Time, scaling and peak memory of whole commands on large generated input, as a Markdown table.

    python benchmarks/large_runs.py FOLDER [WORDS...] [--against PYTHON]

FOLDER needs 8 GB, and keeps the input for the next time. WORDS pick rows, such as `profiles`.
PYTHON is an interpreter that has another version of protlag, to be timed side by side.
"""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
import time
from multiprocessing import Process
from pathlib import Path

DISTINCT_PROFILES = 1_000
ARCHIVES = {"tar": "tar", "tgz": "gztar", "zip": "zip"}
SUFFIXES = {"gz": "pssm.gz", "mmseqs": "tsv", "checkpoint": "asn"}
SUFFIXES |= {name: name for name in ("hhm", "hmm", "a3m")}
RUNS = [
    (20_000, "profiles", "npy"),
    (20_000, "profiles", "csv"),
    (1_000_000, "proteins", "npy"),
    (200_000, "proteins", "csv.gz"),
    (200_000, "proteins", "svm"),
    (1_000_000, "proteins", "parquet"),
    (20_000, "profiles", "parquet"),
    (5_000, "profiles.gz", "npy"),
    (5_000, "profiles.tar", "npy"),
    (5_000, "profiles.tgz", "npy"),
    (5_000, "profiles.zip", "npy"),
    (20_000, "profiles.mmseqs", "npy"),
    (20_000, "profiles.mmseqs-table", "npy"),
    (5_000, "profiles.hhm", "npy"),
    (5_000, "profiles.hmm", "npy"),
    (1_000, "profiles.checkpoint", "npy"),
    (1_000, "profiles.a3m", "npy"),
    (200_000, "proteins.gz", "npy"),
    (200_000, "proteins.csv", "npy"),
]
# The calling thread does all that must go in order, and nothing else.
SERIAL_SHARE = """
import resource, time, protlag.cli, protlag.cli.encode
def clocks():
    own = resource.getrusage(resource.RUSAGE_THREAD)
    return time.process_time(), time.thread_time(), own.ru_stime
start = clocks()
protlag.cli.main()
together, alone, in_system = (now - then for now, then in zip(clocks(), start))
print(alone / together, (alone - in_system) / together)
"""


def write_proteins(path, count, packing):
    """A generated proteome of 20,000, over and over under new ids. None is short for a lag."""
    from workloads import protein_lengths, random_proteins

    proteins = random_proteins(protein_lengths(min(count, 20_000)).clip(31))
    with gzip.open(path, "wt", 1) if packing == "gz" else path.open("w") as file:
        file.write("id,sequence\n" if packing == "csv" else "")
        for number in range(count):
            protein = proteins[number % len(proteins)]
            if packing == "csv":
                file.write(f"protein{number},{protein}\n")
            else:
                lines = (protein[i : i + 60] for i in range(0, len(protein), 60))
                file.write("\n".join([f">protein{number} generated", *lines, ""]))


def write_profiles(path, count, packing):
    """Copies of a thousand generated profiles, in a folder or an archive."""
    import workloads
    from profile_texts import PROFILE_TEXTS

    if packing == "mmseqs-table":
        text = PROFILE_TEXTS["mmseqs"]().partition("\n")[2]
        path.write_text("".join(f"Query profile of sequence {n}\n{text}" for n in range(count)))
        return
    (folder := path.with_name("unpacked")).mkdir()
    distinct = sorted(workloads.write_profiles(folder, DISTINCT_PROFILES).iterdir())
    texts = [file.read_bytes() for file in distinct]
    if packing == "gz":
        texts = [gzip.compress(text, 6) for text in texts]
    if packing in PROFILE_TEXTS:
        texts = [PROFILE_TEXTS[packing]().encode()]
    for file in distinct:
        file.unlink()
    for number in range(count):
        name = f"protein{number}.{SUFFIXES.get(packing, 'pssm')}"
        (folder / name).write_bytes(texts[number % len(texts)])
    if packing in ARCHIVES:
        os.rename(shutil.make_archive(str(folder), ARCHIVES[packing], folder), path)
        shutil.rmtree(folder)
    else:
        folder.rename(path)


def input_of(folder, count, kind):
    path, (what, _, packing) = folder / f"{count}-{kind}", kind.partition(".")
    if not path.exists():
        # In another process, because a command's peak starts from its parent's size.
        write = write_proteins if what == "proteins" else write_profiles
        (writing := Process(target=write, args=(path, count, packing))).start()
        writing.join()
    return path


def measure(python, source, output, cores, start=("-m", "protlag")):
    """The seconds, the peak resident megabytes and the standard output of one command."""
    command = [python, *start, "encode", source, "-o", output, "--quiet"]
    usable = sorted(os.sched_getaffinity(0))[:cores]
    environment = os.environ | ({} if python == sys.executable else {"PYTHONPATH": ""})
    started = time.perf_counter()
    process = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
        preexec_fn=lambda: os.sched_setaffinity(0, usable),
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"failed: {command}")
    for file in output.parent.glob("out.*"):
        file.unlink()
    return seconds, usage.ru_maxrss * 1024 / 1e6, process.stdout.read()


def row(source, tiny, output, against, repeats):
    """Each command runs several times in a row, since a virtual machine is slow on idle memory."""
    ours = sys.executable
    runs = {"two": (ours, source, 2), "one": (ours, source, 1), "start-up": (ours, tiny, 1)}
    if against:
        runs |= {"other two": (against, source, 2), "other one": (against, source, 1)}
    trials = {
        name: [measure(python, path, output, cores) for _ in range(repeats)]
        for name, (python, path, cores) in runs.items()
    }
    best = {name: min(found)[0] for name, found in trials.items()}
    scaling = (best["one"] - best["start-up"]) / (best["two"] - best["start-up"])
    printed = (measure(ours, source, output, 2, ("-c", SERIAL_SHARE))[2] for _ in range(3))
    serial = min(tuple(map(float, line.split())) for line in printed)
    cells = [f"{best['two']:.2f}", f"{scaling:.2f}x", *(f"{share:.0%}" for share in serial)]
    cells.append(f"{max(peak for _, peak, _ in trials['two']):.0f}")
    if against:
        cells += [f"{best[f'other {cores}'] / best[cores]:.2f}x" for cores in ("two", "one")]
    return cells


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--against")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    (folder := arguments.folder).mkdir(exist_ok=True)
    heads = ["Input", "Output", "Seconds", "Two cores over one", "Serial share"]
    heads += ["Without system calls", "Peak MB"]
    heads += ["Gain on two cores", "Gain on one"] * bool(arguments.against)
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    for count, kind, suffix in RUNS:
        if set(arguments.words) <= {str(count), kind, suffix}:
            source, tiny = input_of(folder, count, kind), input_of(folder, 2, kind)
            cells = row(
                source, tiny, folder / f"out.{suffix}", arguments.against, arguments.repeats
            )
            print("|", " | ".join([f"{count:,} {kind}", f".{suffix}", *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
