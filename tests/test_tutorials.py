"""The pages that mix Python, commands and R run as they are written."""

import gzip
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from itertools import groupby

import pytest
from support.recorded import EXAMPLES, ROOT

TUTORIAL, LEARNERS = (
    (ROOT / "docs" / f"{name}.md").read_text() for name in ("profile-tutorial", "learners")
)
PROGRAMS = {"python": [sys.executable], "sh": ["bash", "-e"], "r": ["Rscript"]}
PROTLAG = 'protlag() { "$PYTHON" -m protlag "$@"; }\n'
NEEDS_MMSEQS = ("protlag profiles", "mmseqs")

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the commands are written for bash")


def blocks(text):
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.M | re.S)


@pytest.fixture
def run(tmp_path):
    """Run blocks, with neighbours of one language as one script, and return what they print."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")

    def run_blocks(listed):
        printed, where = "", {"cwd": tmp_path, "env": os.environ | {"PYTHON": sys.executable}}
        for language, group in groupby(listed, lambda block: block[0]):
            code = "\n".join(code for _, code in group)
            (tmp_path / "script").write_text(PROTLAG * (language == "sh") + code)
            command = [*PROGRAMS[language], "script"]
            done = subprocess.run(command, capture_output=True, text=True, **where)
            assert done.returncode == 0, done.stderr
            printed += done.stdout
        return printed

    return run_blocks


def totals(table, separator):
    found = Counter()
    for name, _, _, share in (line.split(separator) for line in table.read_text().splitlines()[1:]):
        found[name.split("|")[0]] += float(share)
    return found


def test_the_tutorial_on_profiles(run, tmp_path):
    for extra in ("pandas", "sklearn", "matplotlib"):
        pytest.importorskip(extra)
    python_first = sorted(blocks(TUTORIAL), key=lambda block: block[0] != "python")
    printed = run(block for block in python_first if not block[1].startswith(NEEDS_MMSEQS))
    rows = re.findall(r"^(A0\w+) +(\w+) +(\w+) +(\S+)$", printed, re.M)
    assert sum(label == predicted for _, label, predicted, _ in rows) == 5
    scores = {name: float(score) for name, _, _, score in rows}
    assert totals(tmp_path / "shares.tsv", "\t") == pytest.approx(scores, abs=1e-6)
    for correlation in re.findall(r"r = \S+", printed):
        assert f"({correlation})" in TUTORIAL
    assert len(list(tmp_path.glob("*.png"))) == 3


@pytest.mark.skipif(not shutil.which("mmseqs"), reason="needs MMseqs2")
def test_its_searches(run, tmp_path):
    """On six proteins and a copy of one, since the real inputs take half a minute."""
    folder = tmp_path / "examples" / "profiles"
    six = gzip.decompress((folder / "new.fasta.gz").read_bytes())
    (tmp_path / "database.fasta").write_bytes(seven := six + b">copy\n" + six.split()[1] + b"\n")
    (folder / "train.fasta.gz").write_bytes(gzip.compress(seven))
    run(block for block in blocks(TUTORIAL) if block[1].startswith(NEEDS_MMSEQS))
    assert len(list(tmp_path.glob("new/*.pssm"))) == 6
    families = (tmp_path / "families_cluster.tsv").read_text().split()[::2]
    assert sorted(Counter(families).values()) == [1, 1, 1, 1, 1, 2]


def recipe(title):
    return blocks(LEARNERS.split(f"\n## {title}\n")[1].split("\n## ")[0])


@pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch")
@pytest.mark.parametrize("workers", [0, 2] if sys.platform == "linux" else [0])
def test_pytorch(workers, run):
    ((language, code),) = recipe("PyTorch")
    more = f", num_workers={workers}" + ", multiprocessing_context='fork'" * bool(workers)
    code = code.replace("collate_fn=collate", "collate_fn=collate" + more)
    printed = run([(language, code + "print(shares[2].sum(), (x.grad * x)[2].sum().item())")])
    total, expected = map(float, printed.split())
    assert total == pytest.approx(expected, abs=1e-4)  # PyTorch's sum is of float32


@pytest.mark.skipif(not find_spec("xgboost"), reason="needs XGBoost")
def test_xgboost(run):
    assert len(re.findall(r"'(?:pseaac|ctd)\.", run(recipe("XGBoost")))) == 5


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r(run, tmp_path):
    encode = "protlag encode examples/profiles/new.fasta.gz --recipe train.csv.gz -o new.csv"
    predict = """model <- glm(label ~ ., binomial, read.csv("train.csv.gz", row.names = "id",
        stringsAsFactors = TRUE)); cat(predict(model, read.csv("new.csv")))"""
    log_odds = run([*recipe("R"), ("sh", encode), ("r", predict)]).split()
    found = totals(tmp_path / "shares.csv", ",").values()
    assert list(found) == pytest.approx(list(map(float, log_odds)), rel=1e-6)
