"""The penumbra command, as the wheel installs it."""

import os
import signal
import sys

from penumbra._command import PROGRAM, command_environment


def main() -> None:
    # Python ignores these, and a program inherits that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(PROGRAM, [str(PROGRAM), *sys.argv[1:]], command_environment())


if __name__ == "__main__":
    main()
