from ._counts import *  # noqa: F403
