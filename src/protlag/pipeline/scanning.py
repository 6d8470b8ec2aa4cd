"""The public functions that make windows and mutants in memory."""

import os
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from ..batches import Batch, Profiles, Sequences, collect_profiles, collect_sequences
from ..batches.facts import names_to_keep
from ..errors import InputError, ParameterError
from ..io.delimited import read_delimited
from ..report import Report
from ..scans.expansion import Parents
from ..scans.lists import ItemList, Notation
from ..scans.mutants import MUTANTS, Mutants, check_kind
from ..scans.windows import SITES, Windows

Keep = str | Iterable[str] | None


def windows(
    data: Any,
    size: int,
    step: int = 1,
    *,
    sites: Any = None,
    residues: Iterable[str] | None = None,
    tail: bool = False,
    pad: bool | None = None,
    label: str | None = None,
) -> Any:
    """Cut sequences or profiles into windows, which slide along them or are centred on sites.

    The windows are views of their parent, so they take no memory for their letters or scores.
    Positions count from 1.

    Parameters
    ----------
    data : Sequences, Profiles, or anything else that a descriptor takes
        The records to cut.
    size : int
        The positions in a window. A centred window needs an odd number.
    step : int, default 1
        Sliding windows start every so many positions while they fit. A shorter record gives one.
    sites : list, mapping from ids to lists, table or path, optional
        Centre a window on each of these, written as 15 or "S15". A letter is checked against the
        sequence. A table has the columns `id`, `site` and perhaps `label`.
    residues : str, optional
        Centre a window on each of these letters, such as "STY". With `sites` too, a window's label
        is 1 if it is listed, or what the table says, and otherwise 0.
    tail : bool, default False
        Add a sliding window for the residues after the last one that fits.
    pad : bool, optional
        Whether a window that passes an end of its record keeps its size. A sequence is then
        padded with X, which is masked, and a profile with rows of zeros. By default, sequences
        are padded and profiles are clipped.
    label : str, optional
        The column of the table of sites that holds the labels, in place of `label`.

    Returns
    -------
    Sequences or Profiles
        The windows, with ids such as `P12345/11-25` or, if they are centred, `P12345/S15`.
        `.fields` has each one's `parent`, `start`, `end` and `size`.

    Examples
    --------
    >>> cut = protlag.windows({"p": "MKSTAYI"}, 5, step=2)
    >>> cut.ids, list(cut)
    (['p/1-5', 'p/3-7'], ['MKSTA', 'STAYI'])
    >>> list(protlag.windows("MKSTAYI", 5, residues="KY"))
    ['XMKST', 'TAYIX']
    """
    listed = _labelled_list(sites, SITES, label)
    scan = Windows(size, step, listed, residues, tail, pad)
    with Report() as report:
        batch, single = (
            collect_profiles(data) if _holds_scores(data) else collect_sequences(data, report)
        )
    expansion = scan.expand(Parents(batch[:], single), as_listed=True)
    if listed:
        listed.check_all_found()
    return expansion.at_once("windows")


def _holds_scores(data: Any) -> bool:
    """Whether it is profiles, going by its first element."""
    if isinstance(data, Batch) or not isinstance(data, Collection):
        return isinstance(data, Profiles)
    if hasattr(data, "columns") and len(data.columns) >= 20:
        return np.asarray(data).dtype.kind in "iuf"
    first = next(iter(data.values() if isinstance(data, Mapping) else data), "")
    is_matrix = isinstance(first, list | tuple) or getattr(first, "ndim", 0) > 0
    return is_matrix and np.asarray(first).dtype.kind in "iuf"


def mutants(
    sequence: Any, substitutions: Any = None, *, label: str | None = None, keep: Keep = None
) -> Sequences:
    """Every single substitution of one protein or of many, or the substitutions that you list.

    The mutants are views of their parent, so they take no memory for their letters, and
    descriptors that are sums take no longer for a long protein than for a short one.

    Parameters
    ----------
    sequence : str, Sequences, or anything else that a descriptor takes
        The protein or proteins. The padding of a window is not mutated, though positions count it.
    substitutions : list, mapping from ids to lists, table or path, optional
        The mutants to make, each of which is checked against its protein. "A123V" is a single
        mutant, "A123V:G124D" a double one, and "WT" the protein itself. A table has the columns
        `id`, `mutant` and perhaps `label`. Without this, all 19 L single substitutions are made, by
        position and then by new residue in the order ACDEFGHIKLMNPQRSTVWY.
    label : str, optional
        The column of that table that holds the labels, such as "DMS_score", in place of `label`.
    keep : list of str, optional
        Further columns of that table, which are carried to every output as text.

    Returns
    -------
    Sequences
        The mutants, with ids such as `A123V`, or `P12345/A123V` if the proteins have ids.

    Examples
    --------
    >>> every = protlag.mutants("MKV")
    >>> len(every), every.ids[:2], every[0]
    (57, ['M1A', 'M1C'], 'AKV')
    >>> list(protlag.mutants("MKV", ["WT", "M1A:V3L"]))
    ['MKV', 'AKL']
    """
    listed = _labelled_list(substitutions, MUTANTS, label, keep)
    check_kind(sequence)
    with Report() as report:
        parents = Parents(*collect_sequences(sequence, report))
    expansion = Mutants(listed).expand(parents, as_listed=True)
    if listed:
        listed.check_all_found()
    return expansion.at_once("mutants")


def read_list(
    given: Any, notation: Notation, label: str | None, keep: Keep = None
) -> ItemList | None:
    """Sites or substitutions. Text is the name of a file if there is one, and else the items."""
    if not isinstance(given, str | os.PathLike):
        return (
            None if given is None else ItemList(given, notation, None, label, names_to_keep(keep))
        )
    if os.path.exists(path := os.path.expanduser(given)) or not isinstance(given, str):
        return ItemList(read_delimited(path), notation, path, label, names_to_keep(keep))
    try:
        return ItemList(given or [given], notation)
    except InputError as error:
        raise InputError(f"{error.cause}; nor is there a file of that name") from None


def _labelled_list(
    given: Any, notation: Notation, label: str | None, keep: Keep = None
) -> ItemList | None:
    listed = read_list(given, notation, label, keep)
    lacking = [name for name in names_to_keep(keep) if not (listed and name in listed.kept)]
    if label is not None and not (listed and listed.has_named_label):
        lacking.append(label)
    if lacking:
        raise ParameterError(
            f"there is no table of {notation.headings[0]}s with a column {lacking[0]!r}"
        )
    return listed
