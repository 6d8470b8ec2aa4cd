from .reference.shares import *  # noqa: F403
