"""Results as flat rows, for `pandas.DataFrame(rows)`."""

import os
from collections.abc import Mapping
from typing import Any

from peakline._program import ask_program

Row = dict[str, Any]


def results(
    *runs: int | str | os.PathLike[str], store: str | os.PathLike[str] | None = None
) -> list[Row]:
    """A row for each result of these runs, or of all in the store.

    A run is named as on the command line: a number, a label, "last", "last~N" or a result file.
    """
    in_store = [] if store is None else [f"--store={os.fspath(store)}"]
    names = [_name_of(run) for run in runs]
    numbers = {}
    if not runs or not all(isinstance(run, os.PathLike) for run in runs):
        listed = ask_program("runs", *in_store, "--json", "-")["runs"]
        numbers = {run["id"]: run["number"] for run in listed}
    names = names or [str(number) for number in sorted(numbers.values())]
    if not names:
        return []
    document = ask_program("export", *in_store, "--format", "json", *names)
    return [row for run in document["runs"] for row in rows_of(run, numbers.get(run.get("id")))]


def _name_of(run: int | str | os.PathLike[str]) -> str:
    if isinstance(run, os.PathLike):
        return os.path.abspath(run)
    if str(run).startswith("-"):  # the program would take it for an option
        raise ValueError(f"a run's name cannot start with '-', as {run!r} does; give its number")
    return str(run)


def rows_of(run: Mapping[str, Any], number: int | None) -> list[Row]:
    devices = {device["id"]: device for device in run.get("devices", [])}
    return [
        _row(run, number, devices.get(result.get("device"), {}), result)
        for result in run["results"]
    ]


def _row(
    run: Mapping[str, Any], number: int | None, device: Mapping[str, Any], result: Mapping[str, Any]
) -> Row:
    seconds, rate, limit = (result.get(part, {}) for part in ("seconds", "rate", "limit"))
    row = {
        "number": number,
        "run": run.get("id"),
        "label": run.get("label"),
        "started": run.get("started"),
        "commit": run.get("commit"),
        "host": run.get("system", {}).get("host"),
        "device": result.get("device"),
        "device_name": device.get("name"),
        "benchmark": result["benchmark"],
        "implementation": result.get("implementation"),
        "implementation_version": result.get("implementation_version"),
        "role": result.get("role"),
        "mode": result.get("mode"),
        "status": result.get("status"),
        "reason": result.get("reason"),
        "verified": result.get("verified"),
        "seconds": seconds.get("median"),
        "ci_low": seconds.get("ci_low"),
        "ci_high": seconds.get("ci_high"),
        "wall_seconds": seconds.get("wall_median"),
        "samples": len(seconds.get("samples", ())) or seconds.get("count"),
        "stopped": result.get("stopped"),
        "value": rate.get("value"),
        "unit": rate.get("unit"),
        "better": rate.get("better", "higher") if rate else None,
        "limit_fraction": limit.get("fraction"),
        "limit_of": limit.get("of"),
        "flags": " ".join(result.get("flags", ())),
    }
    for name, value in result.get("axes", {}).items():
        row[f"axis.{name}" if name in row else name] = value
    for name, value in result.get("counters", {}).items():
        row[f"counter.{name}"] = value
    for annotated in (run, device, result):
        for name, value in annotated.get("annotations", {}).items():
            row[f"annotation.{name}"] = value
    return row
