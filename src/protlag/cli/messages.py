"""What a command tells the user, on standard error."""

import sys


def say(message: object) -> None:
    """One line. Ids can hold control characters, which must not reach the terminal."""
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(message))
    if sys.stderr:
        print(f"protlag: {text}", file=sys.stderr)
