"""Odd letters, white space, gaps, short records and unusual parameters get the tool's answer."""

import inspect
import json
import warnings
from contextlib import redirect_stdout
from importlib import import_module
from io import StringIO

import numpy as np
import pytest
from support.generate import RESIDUES, random_sequence
from support.recorded import EXAMPLES

from protlag.compat import auditing, patch, routing

PROTEIN = random_sequence(35, 4)
SEQUENCES = [
    *(PROTEIN + end for end in ("", "*", "\n", " ", ".", "X", "U", "1", "é")),
    *(PROTEIN.lower(), f"{PROTEIN[:9]}--{PROTEIN[9:]}", f" {PROTEIN}", "MKvLAAx", "ß" + PROTEIN),
    *(PROTEIN[:length] for length in (0, 1, 2, 3, 4, 10, 30, 31)),
    *("AAAAAAAAAAAA", "ILILILILILIL", "ACGTACGTTGCAACGTAGCTAGCT", "XXXX", "MetLysValLeu"),
    *(None, 7, PROTEIN.encode(), list(PROTEIN), np.str_(PROTEIN)),
]
SCALE = {letter: (7 * number) % 23 + 0.5 for number, letter in enumerate(RESIDUES)}
SCALES = [SCALE, SCALE | {"X": 1.0}, dict.fromkeys(RESIDUES, 1), dict(reversed(SCALE.items())), {}]
MATRIX = {a + b: abs(SCALE[a] - SCALE[b] / 3) for a in RESIDUES for b in RESIDUES}
WHOLE = [0, 1, 2, 5, 11, 12, 13, 34, 35, 36, -1, 2.0, True, "2", None, np.int64(2)]
IDS = ["KYTJ820101", "kytj820101", "hydrophobicity", "AVBF000101", "MONM990201"]
# The values to try for each parameter. The first stands in where there is no default.
VALUES = {
    "AAP": [*SCALES, *([scale] for scale in SCALES), [], None],
    "AAProperty": [
        {"1": "AGX", "2": "ACDEFHIKL", "3": "WY"},
        *({"1": ["A", "g"], "2": "C", "3": ""}, {"1": "A", "2": "C"}, [SCALE], {1: "A"}),
    ],
    "AAPropertyName": [["a"], ["a", "b"]],
    "AAPName": ["own", "", "{}", 3],
    "distancematrix": [MATRIX, {}, None, dict.fromkeys(MATRIX, 2), MATRIX | {"AC": -1.0}],
    "properties": [*IDS, *([name] for name in IDS), IDS[:1] * 2, (IDS[0],), [], None, [SCALE]],
    "property": ["charge", "Polarity", "secondary struct", "volume", "chrge", "", None],
    "property_set": ["ifeature13", "IFEATURE13", "none"],
    "distance_matrix": ["grantham", "Grantham", "", None],
    "region": ["nterm", "cterm", "split", "NTERM", ""],
    "method": ["absolute", "ohe", "other", None],
    "standardize": ["zscore", "minmax", "other"],
    "pattern": [
        "AAx[KC]",
        "x{A}x",
        "[AC]",
        "{KL}x",
        "x{ACDE}[KLM]",
        "a",
        "",
        "x" * 13,
        "[AC",
        "A.C",
    ],
    "position": [2, 0, -1, 40, [1, 2], [1], [], 2.0],
    "aminoacid": ["A", "AC", ["A", "C"], ["A"], "x"],
    **dict.fromkeys(["Ri", "Rj", "ToAA"], ("A", "X", "a", "AC", "")),
    **dict.fromkeys(["weight", "w"], (0, 1, 0.3, -0.1, 7, "1", None, np.float64(0.3))),
    **dict.fromkeys(
        ["normalize", "all_ctd", "remove_zero_cols", "padding"], (True, False, 0, None)
    ),
}
MODULES = [
    *(f"propy.{name}" for name in ("AAComposition", "Autocorrelation", "CTD", "GetSubSeq")),
    *(f"propy.{name}" for name in ("ProCheck", "PseudoAAC", "QuasiSequenceOrder")),
    *(f"protpy.{name}" for name in ("autocorrelation", "composition", "conjoint_triad", "ctd")),
    *("protpy.sequence_order", "protlearn.features"),
]
SHORT_LAGS = {"lamda": 1, "lambda_": 2}  # the tools take up to a second with their own


def tool(name):
    with warnings.catch_warnings():
        return pytest.importorskip(name, exc_type=ImportError)


def outcome(function, *arguments, **keywords):
    """The error, or the result with whatever the call printed or warned of."""
    try:
        with warnings.catch_warnings(record=True) as caught, redirect_stdout(StringIO()) as printed:
            warnings.simplefilter("always", UserWarning)
            result = function(*arguments, **keywords)
    except Exception as error:
        return error
    said = printed.getvalue() + "".join(str(w.message) for w in caught if w.category is UserWarning)
    return (result, said) if said else result


def calls_of(function):
    """Each sequence with the usual parameters, then each parameter's values on a few sequences."""
    parameters = inspect.signature(function).parameters
    first, *others = list(parameters) or [None]
    usual = {name: SHORT_LAGS[name] for name in others if name in SHORT_LAGS}
    usual |= {n: VALUES[n][0] for n in others if parameters[n].default is inspect.Parameter.empty}
    usual |= {"AAP": [SCALE]} if "AAP" in others and "AAP" not in usual else {}
    few = [PROTEIN[:12], PROTEIN]
    many = VALUES.get(first, SEQUENCES)
    if first == "X":
        few = [PROTEIN[:12], [PROTEIN, PROTEIN[::-1], PROTEIN[2:]]]
        many = [*many, *([PROTEIN, other] for other in many), [], (PROTEIN,), np.array([PROTEIN])]
    elif first in VALUES:
        few = many[:1]
    yield from (((given,), usual) for given in many) if first else [((), {})]
    for name in others:
        for value in VALUES.get(name, WHOLE):
            if not (name == "k" and "kmer" in function.__name__ and value == 5):  # 3.2 M columns
                yield from (
                    ((given,), usual | {name: value}) for given in few[: 2 - ("lamda" in usual)]
                )


@pytest.mark.parametrize("module", MODULES)
def test_whatever_a_fast_path_answers_is_the_tools_answer(module):
    theirs, faults, answered = tool(module), [], set()
    import_module(f"protlag.compat.{module}")
    for name, fast in routing.FAST_PATHS[module].items():
        for arguments, keywords in calls_of(getattr(theirs, name)):
            ours = outcome(routing.run_as, "protlag", fast, arguments, keywords)
            if not isinstance(ours, Exception):
                answered.add(name)
                expected = outcome(getattr(theirs, name), *arguments, **keywords)
                if difference := next(auditing.differences(ours, expected), None):
                    faults.append(f"{name} {arguments} {keywords!s:.70}: {difference}")
    assert not faults, "\n".join(faults)
    assert answered == set(routing.FAST_PATHS[module])


DNA = random_sequence(24, 5, "ACGT")
FILES = {
    "iProtein": [
        [PROTEIN[:16], PROTEIN[16:32]],
        [PROTEIN[:16], "mkX-w*AACC KDE.L"],
        [PROTEIN[:12], "MKUVWAAAC"],
        [RESIDUES + "UX", RESIDUES + "AA"],
        *([PROTEIN[:12], PROTEIN[:length]] for length in range(10)),
        *([PROTEIN[:length], PROTEIN[9 : 9 + length]] for length in (1, 2, 4, 5, 6)),
        [PROTEIN[:9], "A" * 9],
        [PROTEIN[:9], "MK-------"],
        [PROTEIN[:9], "-" * 9],
        [DNA],
    ],
    "iDNA": [
        [DNA[:12], DNA[12:]],
        [DNA[:12], "acg-tXAC-TTA"],
        [DNA[:12], "ACGNTTACGGCA"],
        *([DNA[:12], DNA[:length]] for length in range(8)),
        *([("TG" + DNA)[:length]] for length in range(1, 7)),
        [DNA[:9], "A" * 9],
        [DNA[:9], "-" * 9],
    ],
}
FILES["iRNA"] = [[text.upper().replace("T", "U") for text in texts] for texts in FILES["iDNA"]]
SETTINGS = {
    **dict.fromkeys(
        ["kspace", "nlag", "lambdaValue", "distance", "g-gap"], (0, 1, 6, 7, 11, 15, 2.0)
    ),
    **dict.fromkeys(["kmer", "k-tuple", "mismatch"], (0, 1, 2, 3, 4)),
    **dict.fromkeys(["weight", "delta"], (0, 0.3, 1, 2)),
    "sliding_window": (0, 1, 12, 16, 17),
    "cp": ("cp(13)", "cp(14)", "cp(19)", "cp(5)"),
    "RAAC_clust": (1, 5, 8, 20),
    "PseKRAAC_model": ("lambda-correlation", "other"),
    "aaindex": (
        *IDS,
        "KYTJ820101;ARGP820101",
        "ARGP820101;ARGP820101",
        "",
        "JOND920101;KARS160101",
    ),
    "Di-DNA-Phychem": ("Roll", "Rise;Base stacking;Twist", "roll", "Roll;Roll", "Twist1"),
    "Tri-DNA-Phychem": ("Nucleosome;MW-kg", "Dnase I", "other"),
    "Di-RNA-Phychem": ("Roll (RNA)", "Entropy (RNA);Adenine content", "Roll"),
}


def write_fasta(path, sequences):
    path.write_text("".join(f">p{i}|1|testing x\n{text}\n" for i, text in enumerate(sequences)))
    return str(path)


def state(records):
    return {name: value for name, value in sorted(vars(records).items()) if name in SHOWN}


SHOWN = {"encodings", "error_msg", "fasta_list", "is_equal", "minimum_length", "sequence_type"}


@pytest.mark.parametrize("owner", FILES)
def test_each_omega_type_on_odd_files_and_settings(owner, tmp_path):
    theirs, faults, answered = getattr(tool("iFeatureOmegaCLI"), owner), [], set()
    from protlag.compat import ifeatureomega
    from protlag.compat.conventions.omega_types import TYPES

    fast = routing.FAST_PATHS["iFeatureOmegaCLI"][f"{owner}.get_descriptor"]
    paths = [write_fasta(tmp_path / f"{i}.fasta", texts) for i, texts in enumerate(FILES[owner])]
    # The families of PseKRAAC differ only in their tables, which the recorded outputs check.
    names = [name for name in TYPES[owner] if "PseKRAAC" not in name or name.endswith(" 10")]
    for name in names:
        usual = vars(theirs(paths[0]))[f"_{owner}__default_para_dict"].get(name, {})
        cases = [(path, {}) for path in paths]
        cases += [(paths[0], {key: value}) for key in usual for value in SETTINGS[key]]
        for path, changes in cases:
            sides = getattr(ifeatureomega, owner)(path), theirs(path)
            for side in sides:
                vars(side)[f"_{owner}__default_para_dict"].get(name, {}).update(changes)
            if not isinstance(said := outcome(fast, sides[0], name), Exception):
                answered.add(name)
                found = [said, state(sides[0])]
                expected = [outcome(sides[1].get_descriptor, name), state(sides[1])]
                if difference := next(auditing.differences(found, expected), None):
                    texts = FILES[owner][paths.index(path)]
                    faults.append(f"{name} {texts} {changes}: {difference} {sides[1].error_msg}")
    assert not faults, "\n".join(faults)
    assert answered == set(names)


@pytest.mark.parametrize("way", ["patch", "import"])
def test_omega_keeps_its_stale_parameters_messages_and_files(way, tmp_path, capsys):
    theirs = tool("iFeatureOmegaCLI")
    from protlag.compat import ifeatureomega

    path = write_fasta(tmp_path / "in.fasta", [PROTEIN, PROTEIN[:6]])
    settings = {"CKSAAP type 1": {"kspace": 1}, "PAAC": {"lambdaValue": 9}, "CKSAAP": {"kspace": 0}}
    (tmp_path / "settings.json").write_text(json.dumps(settings))

    def script(omega):
        proteins, seen = omega.iProtein(path), []
        proteins.import_parameters(str(tmp_path / "settings.json"))
        for name in ("CKSAAP type 1", "CKSAAGP type 1", "PAAC", "binary", "nothing", "GAAC"):
            proteins.get_descriptor(name)
            seen.append(state(proteins))
        for column in (None, 3, "a, b"):
            if column:
                proteins.encodings["more"] = column
            for kind, *flags in (("csv",), ("csv", True, True), ("tsv", True), ("svm",), ("arff",)):
                result = getattr(proteins, f"to_{kind}")(str(tmp_path / "out"), *flags)
                seen.append((result, (tmp_path / "out").read_text()))
        seen.append(state(omega.iProtein(str(tmp_path / "absent.fasta"))))
        return seen, capsys.readouterr().out, proteins.sequence_with_equal_length()

    expected = script(theirs)
    assert expected[0][1]["encodings"].shape == (2, 50)
    with patch("iFeatureOmegaCLI" if way == "patch" else "propy"):
        found = script(theirs if way == "patch" else ifeatureomega)
    assert not list(auditing.differences(found, expected))


def test_pssmpro_on_odd_matrices_and_files(tmp_path):
    theirs, faults = tool("pssmpro.features"), []
    text = (EXAMPLES / "pssm" / "B8G711.pssm").read_text()
    matrix = theirs.read_pssm_matrix(str(EXAMPLES / "pssm" / "B8G711.pssm"))[:21]
    with_x, lower, level = matrix.copy(), matrix.copy(), matrix.copy()
    with_x[3, 0], lower[3, 0], level[:, 1:21] = "X", "a", "-1"
    decimal = matrix.astype("U4")
    decimal[2, 3], decimal[5, 6] = "1.5", "2.0"
    matrices = [with_x, lower, level, decimal, np.char.replace(decimal, "1.5", "1"), matrix[:, :21]]
    matrices += [matrix[:n] for n in (0, 1, 2, 3, 10, 19)]
    calls = [
        (name, odd) for name in theirs.all_encoders for odd in matrices[name[:3] == "tri" and 8 :]
    ]
    for name in ("dp_pssm", "k_separated_bigrams_pssm", "pse_pssm", "pssm_ac", "smoothed_pssm"):
        calls += [(name, matrix, value) for value in (0, 1, 2, 20, 21, 2.0, -1)]
    calls += [("smoothed_pssm", matrix, window, 9) for window in (0, 1, 2, 4, 21, 43)]
    cut = text[: text.index("\n   41 ") + 1]
    for number, odd in enumerate(
        (text[1:], text + text, cut, "\n" + text, text.replace("\n", "\r\n"))
    ):
        (tmp_path / f"{number}.pssm").write_text(odd, newline="")
        calls.append(("read_pssm_matrix", str(tmp_path / f"{number}.pssm")))
    expected = [outcome(getattr(theirs, name), *arguments) for name, *arguments in calls]
    with patch("pssmpro"):
        for (name, *arguments), wanted in zip(calls, expected, strict=True):
            found = outcome(getattr(theirs, name), *arguments)
            if isinstance(wanted, Exception):
                found, wanted = repr(found), repr(wanted)
            for difference in auditing.differences(found, wanted):
                faults.append(f"{name} {np.shape(arguments[0])} {arguments[1:]}: {difference}")
    assert not faults, "\n".join(faults)
