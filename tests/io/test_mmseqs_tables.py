"""MMseqs2's profiles read alike singly, from a folder and from one table."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal
from support.input_files import COLUMNS, psiblast_text

from protlag import DataWarning, InputError, read_profiles
from protlag.kernels import available_backends

ALPHABETICAL = sorted(COLUMNS)
USUAL = np.arange(100).reshape(5, 20) % 17 - 8
SCORES = arrays(
    int,
    st.tuples(st.integers(1, 6), st.just(20)),
    elements=st.integers(-12, 12) | st.integers(-128, 127),
)


def table(scores, key=None):
    lines = [] if key is None else [f"Query profile of sequence {key}"]
    lines.append("\t".join(["Pos", "Cns", *ALPHABETICAL]))
    for position, row in enumerate(scores.tolist()):
        cells = [row[COLUMNS.index(letter)] for letter in ALPHABETICAL]
        lines.append("\t".join(map(str, [position, "K", *cells])))
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("backend", available_backends())
@given(st.lists(SCORES, min_size=2, max_size=4))
def test_every_score_is_read(tmp_path_factory, backend, matrices):
    folder = tmp_path_factory.mktemp("profiles")
    for number, scores in enumerate(matrices):
        (folder / f"{number}.tsv").write_bytes(table(scores).encode())
    whole = tmp_path_factory.mktemp("table") / "all.tsv"
    whole.write_bytes("".join(table(scores, key) for key, scores in enumerate(matrices)).encode())
    for path in (folder, whole):
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            profiles = read_profiles(path, backend=backend)
        assert profiles.ids == [str(number) for number in range(len(matrices))]
        assert_array_equal(profiles.scores, np.concatenate(matrices))
        assert profiles.percentages is None


def test_a_row_of_zeros_is_reported_among_sound_files(write):
    masked = USUAL * [[1], [1], [0], [1], [1]]
    paths = [write("a.tsv", table(USUAL)), write("b.tsv", table(masked))]
    with pytest.warns(DataWarning, match="1 record with rows of zeros.*: b$"):
        assert_array_equal(read_profiles(paths)[1], masked)


def test_a_consensus_is_not_taken_for_the_sequence(write):
    paths = [write("a.tsv", table(USUAL)), write("b.tsv", table(USUAL))]
    with pytest.raises(InputError, match="does not hold its protein's sequence"):
        _ = read_profiles(paths).sequences
    profiles = read_profiles(paths, sequences={"a": "KKKKK", "b": "KKKKR"})
    assert list(profiles.sequences) == ["KKKKK", "KKKKR"]


def test_a_folder_may_mix_them_with_psiblast(write):
    percentages = np.full((5, 20), 5)
    paths = [
        write("a.tsv", table(USUAL)),
        write("b.pssm", psiblast_text("MKVLA", USUAL, percentages)),
    ]
    with pytest.warns(DataWarning):
        profiles = read_profiles(paths)
    assert profiles.fields["source"].tolist() == ["mmseqs", "psiblast"]
    assert_array_equal(profiles.percentages, np.concatenate([percentages * 0 - 1, percentages]))
    with pytest.raises(InputError, match=r"a\.tsv"):
        read_profiles(paths, format="psiblast")
