"""The `onehp` command, which is also `python -m onehp`."""

import signal
import sys

from onehp import _native


def main() -> int:
    """Runs the command, and gives its exit status."""
    # Python has changed what these do, and the command and the programs that it starts expect the usual.
    for name in ("SIGINT", "SIGXFSZ"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    return _native.main(["onehp", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
