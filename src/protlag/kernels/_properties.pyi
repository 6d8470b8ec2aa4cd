from .reference.properties import *  # noqa: F403
