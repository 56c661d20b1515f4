"""tools/measure.py and tools/figures, which make results/ and the docs' figures."""

import argparse
import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from peakline._program import ask_program, program

ROOT = Path(__file__).parents[2]


def test_commands_join_as_one_anonymous_run_that_the_program_reads(tmp_path):
    tool = argparse.Namespace(**runpy.run_path(str(ROOT / "tools/measure.py")))
    options = argparse.Namespace(program=program(), device="cpu", model=None)
    run, further = (
        tool.measure(options, f"peak.fma --samples 6 -a width=1 -a chains={chains}", None)
        for chains in ("1 -a type=f32", "1,2 -a type=f32")
    )
    first = run["results"][0]["seconds"]["median"]
    tool.add_to(run, further)
    tool.write(run, tmp_path / "cpu.json")

    (read,) = ask_program("export", str(tmp_path / "cpu.json"))["runs"]
    assert "host" not in read["system"]
    assert len(read["commands"]) == 2
    assert [result["axes"]["chains"] for result in read["results"]] == [1, 2]
    assert read["results"][0]["seconds"]["median"] == pytest.approx(first, rel=1e-4)
    assert read["results"][0]["seconds"]["count"] == 6


def test_a_changed_result_makes_the_figures_stale_and_a_loss_is_listed(tmp_path):
    def figures(*arguments):
        command = [sys.executable, ROOT / "tools/figures", "--root", tmp_path, *arguments]
        return subprocess.run(command, check=False).returncode

    shutil.copytree(ROOT / "results", tmp_path / "results")
    shutil.copy(ROOT / "README.md", tmp_path)
    (tmp_path / "docs/images").mkdir(parents=True)
    assert figures() == 0
    assert figures("--check") == 0

    path = tmp_path / "results/h100-cuda.json"
    file = json.loads(path.read_text())
    for result in file["runs"][0]["results"]:
        if result["benchmark"] == "scan":
            seconds = {"peakline": 0.1, "cub": 0.002}.get(result["implementation"], 0.05)
            result["seconds"] |= {"median": seconds, "ci_low": seconds, "ci_high": seconds}
    path.write_text(json.dumps(file))
    assert figures("--check") == 1
    assert figures() == 0

    page = (tmp_path / "docs/figures.md").read_text(encoding="utf-8")
    assert "100 ms ±0.0% | 0.0200× cub" in page.partition("## Losses")[2].partition("## ")[0]
    assert "0.0200× cub" in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert "0.0200×" in (tmp_path / "docs/images/speed-ups.svg").read_text(encoding="utf-8")
