from .reference.counts import *  # noqa: F403
