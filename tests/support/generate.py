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
    """Bytes, short decimals and arbitrary floats, which take different paths."""
    decimals = st.lists(st.integers(-4000, 4000), min_size=size, max_size=size)
    decimals = decimals.filter(lambda levels: np.ptp(levels) > 500)
    # Values are distinct or equal: for nearly equal ones the loops are the less accurate side.
    floats = st.tuples(decimals, st.floats(1e-6, 1e6))
    one = st.one_of(
        decimals.map(lambda levels: [level // 32 for level in levels]),
        decimals.map(lambda levels: [level / 1000 for level in levels]),
        floats.map(lambda drawn: [level * drawn[1] for level in drawn[0]]),
    )
    return st.lists(one, min_size=1, max_size=3)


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
