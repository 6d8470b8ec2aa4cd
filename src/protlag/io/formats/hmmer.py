"""HMMER3 models. Text is scanned here, which is faster than pyhmmer; that reads the binary .h3m."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...errors import InputError, import_extra
from ...kernels import Floats
from ...tables import PROTEIN
from ..files import Block, InputFile, before, decode
from ..options import ReadOptions
from ..records import Item, Parser, Profile, order_of, profile_parser
from .sections import ParseError, section_parser
from .states import header_word, read_states

HMMER_BINARY = b"\xed\xed\xe8"  # after one byte for the version
ORDER = order_of(PROTEIN.letters.encode())
# HMMER's null model, which its files do not store, in their alphabetical order
BACKGROUND = (
    *(0.0787945, 0.0151600, 0.0535222, 0.0668298, 0.0397062, 0.0695071, 0.0229198),
    *(0.0590092, 0.0594422, 0.0963728, 0.0237718, 0.0414386, 0.0482904, 0.0395639),
    *(0.0540978, 0.0683364, 0.0540687, 0.0673417, 0.0114135, 0.0304133),
)
LOG_BACKGROUND = np.log(BACKGROUND)
# The columns, the transitions, perhaps the model's composition, and two lines for state 0
HEADING = re.compile(rb"\nHMM([ \t][^\n]*+)\s++m->m[^\n]*+\s++(?:COMPO[^\n]*+\s++)?+.*+\s++.*+\s*+")
STATE = "state {}, with 20 probabilities that sum to 1"


def parser(file: InputFile, options: ReadOptions) -> Parser:
    if file.head[1:4] == HMMER_BINARY:
        return _binary_parser(file.head[:4])
    return section_parser(b"HMMER3", _parse)


def _parse(text: bytes) -> Profile:
    name = header_word(text, b"NAME")
    alphabet, heading = re.search(rb"\nALPH +(\S+)", text), HEADING.search(text)
    if alphabet and alphabet[1].lower() != b"amino":
        raise ParseError(f"ALPH is {decode(alphabet[1])}, not amino", alphabet.end(), name)
    if not heading or b"".join(heading[1].split()) != PROTEIN.letters.encode():
        raise ParseError("truncated or damaged: expected the line HMM A C D ...", 0, name)
    start = heading.end()
    notes = max(len(text[start : start + 1000].partition(b"\n")[0].split()) - 21, 1)
    # The second note is the consensus, in the versions that have four or more.
    pattern = b"n" * 21 + (b".c" * (notes >= 4)).ljust(notes, b".") + b"$ll"
    costs, consensus, places = read_states(text, start, pattern, STATE)
    is_wrong = abs(np.exp(-costs.clip(-1)).sum(axis=1) - 1) > 0.01
    if 1000 < costs.max() < np.inf:  # a probability of 0 is written *
        is_wrong |= costs.max(axis=1) > 1000
    if is_wrong[row := int(is_wrong.argmax())]:
        raise ParseError(f"expected {STATE.format(row + 1)}", int(places[row]), name)
    return _profile_of(costs, consensus, name)


def _profile_of(costs: Floats, consensus: bytes, name: str | None) -> Profile:
    if costs.max() > 1000:
        raise ParseError(
            "a probability is 0, so its score is not finite; build with priors", 0, name
        )
    scores = (costs + LOG_BACKGROUND).take(ORDER, axis=1) * (-2 / np.log(2))
    is_spelt = consensus.isalpha() and len(consensus) == len(costs)
    letters = consensus.upper() if is_spelt else b"X" * len(costs)
    return Profile("hmmer", letters, scores.tobytes(), None, False, name)


def _binary_parser(magic: bytes) -> Parser:
    parser = profile_parser(lambda *_: (), before(magic))
    return replace(parser, parse=lambda block, _: (list(_read_binary(block)), 0))


def _read_binary(block: Block) -> Iterator[Item]:
    plan7 = import_extra("pyhmmer.plan7", "hmmer")
    try:
        with plan7.HMMFile(io.BufferedReader(io.BytesIO(block.text))) as models:
            for model in models:
                name = model.name if isinstance(model.name, str) else decode(model.name)
                if not model.alphabet.is_amino():
                    raise ParseError("the model is not of amino acids", 0, name)
                with np.errstate(all="ignore"):
                    costs = -np.log(np.array(model.match_emissions, float)[1:])
                costs[~np.isfinite(costs)] = np.inf
                yield _profile_of(costs, (model.consensus or "").encode(), name)
    except ParseError as fault:
        yield InputError(fault.cause, block.path, record=fault.record)
    except (ValueError, EOFError, RuntimeError, MemoryError) as error:
        yield InputError(f"damaged or cut short: {error}", block.path)
