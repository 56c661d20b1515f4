"""The `peakline` command, which becomes the program that the package holds."""

import os
import signal
import sys
from typing import NoReturn

from peakline._program import program


def main() -> NoReturn:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program(), [str(program()), *sys.argv[1:]])


if __name__ == "__main__":
    main()
