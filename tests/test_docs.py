"""The docs' examples run, and their links lead somewhere."""

import re
import shutil
import subprocess
import sys

import pytest
from support.recorded import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# test_tutorials.py runs the other two
ONLY_PYTHON = [page for page in PAGES if page.stem not in ("learners", "profile-tutorial")]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def python_in(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S))


@pytest.mark.parametrize("page", list(filter(python_in, ONLY_PYTHON)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    for extra in ("pandas", "polars", "pyarrow", "sklearn", "matplotlib", "dask"):
        pytest.importorskip(extra)
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    (tmp_path / "page.py").write_text(python_in(page))
    done = subprocess.run([sys.executable, "page.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_commands_of_the_readme_run(tmp_path):
    (commands,) = re.findall(r"^```sh\nsource .*?\n(.*?)^```", PAGES[0].read_text(), re.M | re.S)
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    (tmp_path / "out").mkdir()
    for command in commands.splitlines():
        subprocess.run([sys.executable, "-m", *command.split()], cwd=tmp_path, check=True)
    assert {"features.csv", "features.npy"} < {path.name for path in tmp_path.glob("out/*")}


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
