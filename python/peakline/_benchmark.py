"""Times Python callables with the harness."""

from __future__ import annotations

import json
import math
import numbers
import operator
import os
import platform
import re
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from peakline import _native
from peakline._arguments import require_one_of
from peakline._case import Case, Job, gpu_place_of
from peakline._results import Row, rows_of

Call = Callable[..., object]
Value = int | float | str

_MOST_CASES = 100_000


@dataclass
class Plan:
    """What the extension reads."""

    name: str
    pattern: str
    unit: str
    own: list[tuple[str, str]]
    """Names and versions, as `peers` has."""
    peers: list[tuple[str, str]]
    axes: list[tuple[str, list[Value]]]
    device: str
    is_warm: bool
    samples: int
    max_time: float
    set_up: Callable[[list[tuple[str, Value]]], Case]


def benchmark(
    name: str,
    call: Call | Mapping[str, Call],
    job: Job | Callable[..., Job],
    *,
    peers: Mapping[str, Call] | None = None,
    axes: Mapping[str, Value | Iterable[Value]] | None = None,
    device: str | None = None,
    unit: Literal["items/s", "B/s", "FLOP/s"] = "items/s",
    mode: Literal["cold", "warm"] = "cold",
    samples: int | None = None,
    max_time: float | None = None,
    label: str = "",
    store: str | os.PathLike[str] | bool | None = None,
    quiet: bool = False,
) -> list[Row]:
    """Checks and times `call(*job.args)` beside its peers, prints the table and stores the run.

    `call` is one function, or several by name. `job` is a Job, or a function that makes one from
    the axes' values as keywords, for each combination of them. `device` is by default that of the
    first job's arrays. `store` is a file, False for none, or by default the usual one.

    Returns a row for each result, as `results` does. A wrong answer or an exception in a call
    gives a row with that status and no figure.
    """
    require_one_of(unit, "unit", ("items/s", "B/s", "FLOP/s"))
    require_one_of(mode, "mode", ("cold", "warm"))
    _require_method(samples, max_time)
    own = dict(call) if isinstance(call, Mapping) else {_name_of(call): call}
    calls = _all_calls(own, peers or {})
    sweep = [(axis, _values_of(axis, values)) for axis, values in (axes or {}).items()]
    cases = math.prod(len(values) for _, values in sweep)
    if cases > _MOST_CASES:
        raise ValueError(f"the axes give {cases} cases; the most is {_MOST_CASES}")
    if isinstance(job, Job) and cases > 1:
        raise ValueError("the axes give several cases, so job must be a function that makes a Job")

    store_path = (
        None if store is False else "" if store is None or store is True else os.fspath(store)
    )
    if store_path:
        _native.require_writable(store_path)

    # The first job is made early, to learn the device.
    waiting = [_make_job(job, {axis: values[0] for axis, values in sweep})]
    is_guessed = device is None
    if device is None:
        place = gpu_place_of(waiting[0])
        device = place.device if place else "cpu"
    if not re.fullmatch(r"cpu|cuda:\d+", device):
        raise ValueError(f"device is {device!r}; it must be 'cpu' or such as 'cuda:0'")

    def set_up(values: list[tuple[str, Value]]) -> Case:
        made = waiting.pop() if waiting else _make_job(job, dict(values))
        return Case(made, calls, device, unit, is_device_guessed=is_guessed)

    plan = Plan(
        name=name,
        pattern=re.sub(r"[][*?\\]", r"\\\g<0>", name),
        unit=unit,
        own=_with_versions(own),
        peers=_with_versions(peers or {}),
        axes=sweep,
        device=device,
        is_warm=mode == "warm",
        samples=samples or 0,
        max_time=max_time or 0,
        set_up=set_up,
    )
    return _run(plan, label, store_path, quiet)


def _run(plan: Plan, label: str, store: str | None, quiet: bool) -> list[Row]:
    run = _native.Run(label)
    number = None
    try:
        run.measure(plan)
    finally:  # Ctrl-C keeps the cases that have finished.
        if run.has_results():
            number = None if store is None else _save(run, store)
            if not quiet:
                print(run.table() + (f"Saved as run {number}.\n" if number else ""), end="")
    return rows_of(json.loads(run.json())["runs"][0], number)


def _save(run: _native.Run, store: str) -> int | None:
    try:
        return run.save(store)
    except (RuntimeError, ValueError) as error:
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", prefix="peakline-", suffix=".json", delete=False
        ) as file:
            file.write(run.json())
        warnings.warn(f"{error}; to store the run later: peakline import {file.name}", stacklevel=4)
        return None


def _require_method(samples: int | None, max_time: float | None) -> None:
    if samples is not None and max_time is not None:
        raise ValueError("give samples or max_time, not both")
    if samples is not None and not 1 <= operator.index(samples) <= 1_000_000:
        raise ValueError(f"samples is {samples}; it must be from 1 to 1000000")
    if max_time is not None and not 0.001 <= max_time <= 1e6:
        raise ValueError(f"max_time is {max_time}; it must be from 0.001 to 1000000 seconds")


def _name_of(call: Call) -> str:
    name = getattr(call, "__name__", "")
    return name if name.isidentifier() else "python"


def _with_versions(calls: Mapping[str, Call]) -> list[tuple[str, str]]:
    """A call's version is that of the package of its name, of its own package, or of Python."""

    def version_of(name: str, call: Call) -> str:
        for package in (name, str(getattr(call, "__module__", "")).partition(".")[0]):
            if version := getattr(sys.modules.get(package), "__version__", None):
                return str(version)
        return f"Python {platform.python_version()}"

    return [(name, version_of(name, call)) for name, call in calls.items()]


def _all_calls(own: Mapping[str, Call], peers: Mapping[str, Call]) -> dict[str, Call]:
    if not own:
        raise ValueError("there is no function to time")
    if shared := own.keys() & peers.keys():
        raise ValueError(f"a function and a peer are both named {shared.pop()!r}")
    calls = {**own, **peers}
    for name, call in calls.items():
        if not isinstance(name, str) or not callable(call):
            raise TypeError(f"functions are given by name, and {name!r} is {call!r:.40}")
    return calls


def _values_of(axis: str, given: Any) -> list[Value]:
    values: list[Any] = [given] if isinstance(given, str | numbers.Real) else list(given)
    for kind, convert in ((numbers.Integral, int), (numbers.Real, float), (str, str)):
        if values and all(isinstance(value, kind) for value in values):
            converted: list[Value] = list(dict.fromkeys(convert(value) for value in values))
            if all(isinstance(value, str) or abs(value) < 2**63 for value in converted):
                return converted
    raise ValueError(f"the axis {axis!r} needs one or more values: all finite numbers, or all text")


def _make_job(job: Job | Callable[..., Job], values: Mapping[str, Value]) -> Job:
    made = job(**values) if callable(job) else job
    if not isinstance(made, Job):
        raise TypeError(
            f"job must be a peakline.Job or a function that returns one, not {made!r:.40}"
        )
    return made
