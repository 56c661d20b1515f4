"""The program, libraries and headers that lie beside the extension."""

import json
import subprocess
from pathlib import Path
from typing import Any

from peakline import _native


def cmake_prefix() -> Path:
    """The folder to put in CMAKE_PREFIX_PATH, for `find_package(peakline)` to find this copy."""
    return Path(_native.__file__).parent


def program() -> Path:
    return cmake_prefix() / "bin" / "peakline"


def ask_program(*arguments: str) -> Any:
    """Runs a command that prints JSON. Raises ValueError with its message if it refuses."""
    done = subprocess.run([program(), *arguments], capture_output=True, check=False)
    if done.returncode != 0:
        message = done.stderr.decode(errors="replace").strip().removeprefix("peakline: ")
        raise ValueError(message or f"peakline ended with status {done.returncode}")
    return json.loads(done.stdout)
