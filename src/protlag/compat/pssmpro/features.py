"""Drop-in for `pssmpro.features`. Each encoder takes what `read_pssm_matrix` returns."""

import os
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...batches import Profiles
from ...core.parameters import one_of
from ...errors import DataWarning
from ...io import read_profiles
from ...io.options import Location
from ...kernels import UNDEFINED, Floats
from ..calls import made, rows_of
from ..conventions.possum import FAMILIES, pssmpro
from ..files import are_plain, whole_file, write_rows
from ..modules import stand_in_for_tool
from ..routing import require
from ._matrices import as_strings, from_strings, is_plain
from ._psiblast import create_pssm_profile

all_encoders = list(FAMILIES)
__all__ = ["all_encoders", "create_pssm_profile", "get_all_features", "get_feature"]
__all__ += ["read_pssm_matrix", *all_encoders]

FILES_AT_A_TIME = 256
_OF_WHOLE_SCORES = {  # in which pssmpro fails at a decimal point
    *(pssmpro.aac_pssm, pssmpro.aadp_pssm, pssmpro.aatp, pssmpro.ab_pssm, pssmpro.d_fpssm),
    *(pssmpro.pssm_composition, pssmpro.rpm_pssm, pssmpro.s_fpssm),
}


def _read(paths: list[Any]) -> Profiles:
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        profiles = read_profiles(paths)
    letters = np.split(profiles.letters, profiles.offsets[1:-1])
    are_whole = profiles.scores.dtype.kind == "i" and len(profiles) == len(paths)
    require(are_whole and all(map(is_plain, paths, letters)), "a file lacks PSI-BLAST's own layout")
    return profiles


def _rows(descriptor: Any, profiles: Profiles) -> Floats:
    if not isinstance(descriptor, pssmpro.dp_pssm):
        return rows_of(descriptor, profiles, 0)
    values = rows_of(descriptor, profiles, UNDEFINED)  # an empty mean is NaN in pssmpro too
    require(not np.isnan(values).all(axis=1).any(), "no row of a profile varies")
    if np.isnan(values).any():
        _ = np.float64(0) / 0  # warns or raises as the tool's division does, by `np.seterr`
    return values


def read_pssm_matrix(input_matrix: Location) -> NDArray[np.str_]:
    """An (L, 41) array of strings: each row's residue, scores and percentages."""
    return as_strings(_read([input_matrix]))


def _encode(kind: Any, matrix: Any, **parameters: Any) -> Floats:
    with_percentages = kind in (pssmpro.k_separated_bigrams_pssm, pssmpro.tri_gram_pssm)
    profile = from_strings(matrix, with_percentages, int if kind in _OF_WHOLE_SCORES else float)
    return _rows(made(kind, **parameters), profile)[0]


def _plain(name: str) -> Callable[[Any], Floats]:
    kind = getattr(pssmpro, name)

    def encoder(input_matrix: Any) -> Floats:
        return _encode(kind, input_matrix)

    encoder.__doc__ = kind.__doc__
    return encoder


def dp_pssm(input_matrix: Any, alpha: int = 5) -> Floats:
    return _encode(pssmpro.dp_pssm, input_matrix, lag=alpha)


def k_separated_bigrams_pssm(input_matrix: Any, step: int = 1) -> Floats:
    return _encode(pssmpro.k_separated_bigrams_pssm, input_matrix, lag=step)


def pse_pssm(input_matrix: Any, alpha: int = 1) -> Floats:
    return _encode(pssmpro.pse_pssm, input_matrix, lag=alpha)


def pssm_ac(input_matrix: Any, group: int = 10) -> Floats:
    return _encode(pssmpro.pssm_ac, input_matrix, lag=group)


def pssm_cc(input_matrix: Any, group: int = 10) -> Floats:
    return _encode(pssmpro.pssm_cc, input_matrix, lag=group)


def smoothed_pssm(input_matrix: Any, smooth: int = 7, slide: int = 50) -> Floats:
    require(smooth <= len(input_matrix), "smooth is above the length")
    return _encode(pssmpro.smoothed_pssm, input_matrix, window=smooth, rows=slide)


globals().update({name: _plain(name) for name in all_encoders if name not in globals()})


def _folder_rows(folder: Location, names: list[str]) -> Iterator[tuple[str, list[str], Floats]]:
    """An encoder's name, and the ids and rows of the next files in the order of the listing."""
    files = [name for name in os.listdir(folder) if name.endswith(".pssm") and name[0] != "."]
    require(files, "the folder holds no .pssm file")
    for start in range(0, len(files), FILES_AT_A_TIME):
        some = files[start : start + FILES_AT_A_TIME]
        profiles = _read([os.path.join(folder, name) for name in some])
        ids = [re.sub(".pssm", "", name) for name in some]
        for name in names:
            yield name, ids, _rows(made(getattr(pssmpro, name)), profiles)


def _features(folder: Location, names: list[str], store: Location | None) -> list[Any]:
    if not store:
        pairs: dict[str, tuple[list[str], list[Floats]]] = {name: ([], []) for name in names}
        for name, ids, values in _folder_rows(folder, names):
            pairs[name][0].extend(ids)
            pairs[name][1].extend(values)
        return [zip(*pairs[name], strict=True) for name in names]
    os.makedirs(store, exist_ok=True)
    with ExitStack() as stack:
        files = {
            name: stack.enter_context(whole_file(Path(store, f"{name}.csv"))) for name in names
        }
        for name, ids, values in _folder_rows(folder, names):
            require(are_plain(ids), "the name of a file needs quotes in CSV")
            write_rows(files[name], ids, values)
    return names


def get_feature(
    pssm_dir: Location, algo_type: str = "aac_pssm", store_dir: Location | None = "./"
) -> Any:
    """Write ALGO_TYPE.csv for a folder's profiles or, with no `store_dir`, pair names and rows."""
    return _features(pssm_dir, [one_of(*FAMILIES)("algo_type", algo_type)], store_dir)[0]


def get_all_features(pssm_dir: Location, store_dir: Location | None = "./") -> list[Any]:
    """What `get_feature` gives for each of `all_encoders`. Each file is read once."""
    return _features(pssm_dir, list(FAMILIES), store_dir)


stand_in_for_tool(globals(), unrouted=["create_pssm_profile"])
