"""Hold a run to the windows or mutants of its recipe, so that its columns keep their meaning."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..batches import Sequences
from ..batches.facts import NO_FACTS
from ..core.encoding import Records
from ..errors import InputError, ParameterError
from .windows import residue_letters

Description = Mapping[str, Any]  # a recipe's step: a "name", any settings, and a "list" checksum

WINDOW_DEFAULTS = {"size": None, "step": 1, "residues": None, "tail": False, "pad": None}
WITHOUT_RECIPE = "For features of another kind, name the descriptors in place of the recipe"


def window_settings(given: Description, recorded: object, has_sites: bool) -> dict[str, Any]:
    """Each setting as it is given, or else as a recipe of windows has it."""
    settings = dict(WINDOW_DEFAULTS)
    if isinstance(recorded, Mapping) and recorded.get("name") == "windows":
        settings |= {key: recorded[key] for key in settings if key in recorded}
    if has_sites and not (isinstance(recorded, Mapping) and "list" in recorded):
        settings["residues"] = None
    return settings | {key: given[key] for key in settings if given[key] is not None}


def check_same_step(recorded: Description, given: Description, kind: str) -> None:
    """`kind` is that of the input. A list of sites or substitutions belongs to one input."""
    name = recorded.get("name")
    if given.get("name") != name:
        raise ParameterError(
            f"the recipe's rows are {name}, not {given.get('name')}: use `protlag {name}`. "
            + WITHOUT_RECIPE
        )
    free = {"list"}
    if name == "windows":
        recorded, given = _in_effect(recorded, kind), _in_effect(given, kind)
        if "list" in recorded and "list" not in given and not given["residues"]:
            raise ParameterError(
                "the recipe's windows are centred on listed sites: "
                "give those of the new records with --sites, or use --residues"
            )
        if "list" in given and "list" not in recorded and not recorded["residues"]:
            raise ParameterError(f"the recipe's windows slide: leave out --sites. {WITHOUT_RECIPE}")
        if not (recorded["residues"] and given["residues"] and "list" in recorded) and (
            "list" in recorded or "list" in given
        ):
            free.add("residues")
    for key in sorted({*recorded, *given} - free):
        if recorded.get(key) != given.get(key):
            raise ParameterError(
                f"the recipe's {name} have {key}={recorded.get(key)}, not {given.get(key)}: "
                f"leave that setting out to follow the recipe. {WITHOUT_RECIPE}"
            )


def _in_effect(windows: Description, kind: str) -> Description:
    pad, residues = windows.get("pad"), windows.get("residues")
    return {
        **windows,
        "pad": kind == "sequences" if pad is None else pad,
        "residues": residues and residue_letters(residues),
    }


def check_cut_alike(recorded: Description, batch: Records) -> None:
    """In a run without a step, the records must already be what the recipe's step makes."""
    if (name := recorded.get("name")) == "mutants":  # whose columns suit any whole sequence
        is_window = getattr(batch, "facts", NO_FACTS).start is not None
        what, odd = "mutants", np.full(len(batch), is_window)
    elif name == "windows":
        what, odd = f"windows of {recorded.get('size')}", _unlike_windows(recorded, batch)
        if recorded.get("pad") is not None:
            what += f" with pad={recorded['pad']}"
    else:
        what, odd = str(name), np.ones(len(batch), bool)
    if odd.any():
        raise InputError(
            f"the recipe's rows are {what}, and this record is not one: use `protlag {name}` with "
            f"the recipe, or encode what protlag.{name} returns. {WITHOUT_RECIPE}",
            getattr(batch, "path", None),
            record=str(batch.names[int(odd.argmax())]),
        )


def _unlike_windows(recorded: Description, batch: Records) -> NDArray[np.bool_]:
    """Any record of the full size is a window. A shorter one is, if it was clipped from that."""
    fields, lengths = getattr(batch, "facts", NO_FACTS).known(), np.diff(batch.offsets)
    kind = "sequences" if isinstance(batch, Sequences) else "profiles"
    odd = fields.get("size", lengths) != recorded.get("size")
    if "start" in fields and "size" not in fields:  # windows that 0.1.0 pickled
        odd = lengths > recorded["size"]
    if _in_effect(recorded, kind)["pad"]:
        return odd | (lengths != recorded.get("size"))
    return odd | np.asarray(fields.get("padding", 0), bool)
