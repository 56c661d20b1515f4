"""The command, the examples and what else the package holds."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import peakline

ROOT = Path(__file__).parents[2]


def run_example(name):
    rows = runpy.run_path(str(ROOT / "examples" / name))["rows"]
    assert {row["status"] for row in rows} == {"ok"}
    assert all(row["limit_fraction"] > 0 for row in rows)
    assert peakline.results() == rows


def test_the_numpy_example():
    run_example("benchmark_numpy.py")


@pytest.mark.usefixtures("torch")
def test_the_triton_example():
    pytest.importorskip("triton")
    run_example("benchmark_triton.py")


@pytest.mark.usefixtures("torch")
def test_the_pytorch_example(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["beside_pytorch.py", "--small"])
    run_example("beside_pytorch.py")


def test_the_command_is_the_program():
    def run(*arguments):
        command = [sys.executable, "-m", "peakline", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert run("--version").stdout == f"peakline {peakline.__version__}\n"
    assert "top_k" in run("list").stdout
    assert run("no-such-command").returncode == 2


def test_the_package_holds_the_h5m_reader_and_the_cmake_package(tmp_path):
    (tmp_path / "cut.h5m").write_bytes(b"\x89HDF\r\n\x1a\n")
    with pytest.raises(ValueError, match=r"cut\.h5m"):
        peakline.Model.load(tmp_path / "cut.h5m")
    assert (peakline.cmake_prefix() / "lib/cmake/peakline/peakline-config.cmake").is_file()


def test_the_manual_names_every_public_name():
    manual = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in peakline.__all__ if not re.search(rf"\b{name}\b", manual)] == []
