"""`python -m protlag.compat`, in front of scripts that are not edited."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from protlag.compat import tools

LAUNCHER = ("-m", "protlag.compat")
# A pssmpro whose answers show who computed them
FEATURES = """
def aac_pssm(input_matrix):
    return 'theirs'

def window():
    return 'theirs'
"""
CALL = """
import numpy as np
from pssmpro import features

def first(_=None):
    return str(features.aac_pssm(np.array([['A'] + ['3'] * 40]))[0])
"""
needs_propy = pytest.mark.skipif(not find_spec("propy"), reason="needs propy3")


@pytest.fixture
def python(tmp_path):
    """Run Python in a folder that holds script.py, with this text."""

    def run(text, *words, **environment):
        (tmp_path / "script.py").write_text(text)
        return subprocess.run(
            [sys.executable, *words],
            cwd=tmp_path,
            env=os.environ | environment,
            input=text,
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run


def install_pssmpro(folder, version="0.0.2"):
    (folder / "pssmpro").mkdir()
    (folder / "pssmpro" / "__init__.py").touch()
    (folder / "pssmpro" / "features.py").write_text(FEATURES)
    (folder / f"pssmpro-{version}.dist-info").mkdir()
    metadata = f"Name: pssmpro\nVersion: {version}\n"
    (folder / f"pssmpro-{version}.dist-info" / "METADATA").write_text(metadata)


@pytest.mark.parametrize(
    "target",
    [
        ["script.py"],
        ["-m", "script"],
        ["-mscript"],
        ["."],
        ["-c", "exec(open('script.py').read())"],
    ],
)
@pytest.mark.parametrize("end", ["", "sys.exit(3)", "sys.exit('no')", "1 / 0", "def ("])
def test_a_program_runs_as_python_runs_it(python, tmp_path, target, end):
    text = f"""import atexit, pickle, sys
class Kept: pass
atexit.register(lambda: print(len(pickle.dumps(Kept()))))
print(sys.argv, sys.path, __name__, globals().get('__file__'), __package__, sorted(globals()))
print([name for name in sys.modules if name in {[*tools.RELEASES, "numpy"]}])
{end}
"""
    (tmp_path / "__main__.py").write_text(text)
    plain, launched = (python(text, *front, *target, "--check", "-h") for front in ((), LAUNCHER))
    assert (launched.stdout, launched.stderr) == (plain.stdout, plain.stderr)
    assert launched.returncode == plain.returncode


def test_a_program_on_standard_input(python):
    text = "import sys; print(sys.argv, sys.path, __file__, sorted(globals()))"
    plain, launched = (python(text, *front, "-", "a") for front in ((), LAUNCHER))
    assert launched.stdout == plain.stdout
    assert plain.stdout.startswith("['-', 'a']")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "name a script"),
        (["-m"], "name a script"),
        (["no.py"], "no file"),
        (["-u", "script.py"], "own options go before -m protlag.compat"),
    ],
)
def test_a_wrong_command_line(python, words, cause):
    result = python("", *LAUNCHER, *words)
    assert result.returncode == 2
    assert cause in result.stderr


@pytest.mark.parametrize("front", [("--report",), ()], ids=["launcher", "patch"])
def test_workers_and_subprocesses_inherit_it(python, tmp_path, front):
    install_pssmpro(tmp_path)
    text = f"""{CALL}
if __name__ == '__main__':
    import multiprocessing, subprocess, sys
    {"" if front else "import protlag.compat; protlag.compat.patch()"}
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(pool.map(first, [0])[0], flush=True)
    subprocess.run([sys.executable, '-c', 'import script; print(script.first())'])
    if {bool(find_spec("joblib"))}:
        import joblib
        print(*joblib.Parallel(2)([joblib.delayed(first)()]))
"""
    result = python(text, *(LAUNCHER if front else ()), *front, "script.py")
    answers = result.stdout.split()
    assert set(answers) == {"3.0"}, result.stderr
    assert not front or f"Accelerated: {len(answers)} calls" in result.stderr


def test_a_child_still_runs_its_own_sitecustomize(python, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text("print('customized', flush=True)")
    path = os.pathsep.join([str(tmp_path / "site"), os.environ.get("PYTHONPATH", ".")])
    text = "import subprocess, sys; subprocess.run([sys.executable, '-c', ''])"
    result = python(text, *LAUNCHER, "script.py", PYTHONPATH=path)
    assert (result.stdout, result.stderr) == ("customized\n" * 2, "")


def test_the_report_says_what_was_passed_on_and_why(python, tmp_path):
    install_pssmpro(tmp_path)
    text = f"{CALL}\nprint(first(), first(), features.aac_pssm([]), features.window())"
    result = python(text, *LAUNCHER, "--report", "script.py")
    assert result.stdout == "3.0 3.0 theirs theirs\n"
    fast, passed = result.stderr.split("Passed to the tool: 2 calls")
    assert "Accelerated: 2 calls" in fast
    assert " s  pssmpro.aac_pssm\n" in fast
    assert "pssmpro.aac_pssm: this is not what read_pssm_matrix returns" in passed
    assert "pssmpro.window: protlag has no fast path" in passed


def test_another_version_of_a_tool_keeps_its_own_answers(python, tmp_path):
    install_pssmpro(tmp_path, "0.0.1")
    result = python(f"{CALL}\nprint(first())", *LAUNCHER, "--report", "script.py")
    assert result.stdout == "t\n"
    assert "pssmpro is 0.0.1, not 0.0.2" in result.stderr


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("first(); print('went on')", ""),
        ("try: first()\n    except: print('caught')", "caught\n"),
        ("import multiprocessing; multiprocessing.Pool(1).map(first, [0]); print('went on')", ""),
    ],
)
def test_check_stops_at_a_difference(python, tmp_path, code, printed):
    install_pssmpro(tmp_path)
    text = f"{CALL}\nif __name__ == '__main__':\n    {code}"
    result = python(text, *LAUNCHER, "--check", "script.py")
    assert (result.returncode, result.stdout) == (1, printed)
    assert "--check: pssmpro.aac_pssm differs" in result.stderr


PROPY = """
from propy import PyPro
from propy.ProCheck import ProteinCheck
import propy.CTD
for text in ['MKTAYIAKQRQISFVKSHFSRQ', 'GGSGGLLK'] * 4:
    print(ProteinCheck(text), PyPro.GetProDes(text).GetPAAC(2), propy.CTD.CalculateCTD(text + '*'))
"""
HIDE_TOOLS = f"""
import sys
from importlib.machinery import PathFinder
find, absent = PathFinder.find_spec, {[*tools.RELEASES]}
PathFinder.find_spec = lambda name, *more: None if name in absent else find(name, *more)
"""


@needs_propy
@pytest.mark.parametrize("start", ["", HIDE_TOOLS], ids=["installed", "absent"])
def test_a_script_prints_the_same(python, start):
    result = python(start + PROPY, *LAUNCHER, "--check", "script.py")
    assert result.stdout == python(PROPY, "script.py").stdout
    assert result.stderr.endswith(f"an installed tool: {0 if start else 12}\n")


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("import propy.GetProteinFromUniprot", "install propy3==2.0.1"),
        ("from protlearn.preprocessing import remove_unnatural", "install protlearn==0.0.3"),
        ("import protlag.compat.protlearn.dimreduction", "install protlearn==0.0.3"),
        ("import protlearn; protlearn.features.aac(('AC',))", "install protlearn==0.0.3"),
        ("import propy; propy.PyPro.GetProDes('ACDE').GetPAAC(2.0)", "lamda is of type float"),
        ("import propy; propy.CTD.other", "no drop-in for propy.CTD.other"),
    ],
)
def test_without_the_tool_there_is_a_clear_error(python, code, advice):
    result = python(HIDE_TOOLS + code, *LAUNCHER, "script.py")
    assert result.returncode == 1
    assert advice in result.stderr.splitlines()[-1]


def test_the_notebook_extension(python, tmp_path):
    pytest.importorskip("IPython")
    install_pssmpro(tmp_path)
    cells = [CALL, "%load_ext protlag.compat", "print(first())", "%unload_ext protlag.compat"]
    text = f"""from IPython import InteractiveShell
for cell in {[*cells, "print(first())"]}:
    InteractiveShell.instance().run_cell(cell)
"""
    assert python(text, "script.py", IPYTHONDIR=str(tmp_path)).stdout == "3.0\nt\n"


@pytest.mark.skipif(not find_spec("iFeatureOmegaCLI"), reason="needs iFeatureOmegaCLI")
def test_check_does_not_repeat_what_a_call_prints(python, tmp_path):
    (tmp_path / "rna.fasta").write_text(">a\nACGUUGCAAC\n")
    text = "import iFeatureOmegaCLI as omega\nomega.iRNA('rna.fasta').get_descriptor('DPCP')"
    plain, checked = (python(text, *front, "script.py") for front in ((), (*LAUNCHER, "--check")))
    assert checked.stdout == plain.stdout != ""
