"""Random input, for Hypothesis and for plain tests."""

import numpy as np
from hypothesis import strategies as st

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"


def random_sequence(length, seed=0, letters=RESIDUES):
    return "".join(np.random.default_rng(seed).choice(list(letters), length))


def random_profile(length, seed=0, low=-10, high=12):
    return np.random.default_rng(seed).integers(low, high + 1, (length, 20))


def sequences(letters=RESIDUES, unknown="XBZUO", longest=150):
    """Plain, masked, nearly constant and mostly masked, with lengths around every vector width."""
    mixes = [letters, letters * 3 + unknown, letters[0] * 30 + letters[-1], letters[:2] + unknown]
    drawn = st.builds(
        random_sequence, st.integers(0, longest), st.integers(0, 1000), st.sampled_from(mixes)
    )
    return st.lists(drawn | st.text(letters + unknown, max_size=12), min_size=1, max_size=4)


def scales(size=20):
    """Short decimals and arbitrary floats, which take different paths."""
    decimals = st.integers(-4000, 4000).map(lambda whole: whole / 1000)
    floats = st.floats(-50, 50).filter(lambda value: value == 0 or abs(value) > 1e-6)
    one = st.one_of(st.lists(kind, min_size=size, max_size=size) for kind in (decimals, floats))
    return st.lists(one.filter(lambda values: np.ptp(values) > 0.5), min_size=1, max_size=3)


def profiles(longest=80):
    """Real-sized scores, the whole of int8, wide integers and floats: one of each path."""

    def build(length, seed, kind):
        low, high, factor = kind
        return random_profile(length, seed, low, high) * factor

    kinds = [
        (-10, 12, 1),
        (-3, -1, 1),
        (0, 100, 1),
        (-128, 127, 1),
        (-300, 300, 1),
        (-40, 40, 0.173),
    ]
    one = st.builds(build, st.integers(0, longest), st.integers(0, 1000), st.sampled_from(kinds))
    return st.lists(one, min_size=1, max_size=3)
