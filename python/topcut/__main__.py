"""The `topcut` command, which the wheel carries."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these two, and the program and its commands would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "bin", "topcut")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
