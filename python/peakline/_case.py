"""One case of a Python benchmark: the user's description, and the harness's steps."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from peakline._arguments import require_one_of
from peakline._mismatch import find_mismatch
from peakline._places import Place, Shape, is_gpu_in_use, place_if_array

FlopType = Literal["i8", "f8", "f16", "bf16", "tf32", "f32", "f64"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Job:
    """What every implementation is to do in one case. It needs `expected` or `check`.

    The *answer* is what the call returns or, if there are `outputs`, those.
    """

    args: Sequence[Any] = ()
    """The call's arguments."""
    outputs: Any = None
    """An array that the call writes, or a tuple of them. They are poisoned before the check."""
    restore: Callable[[], object] | None = None
    """Runs untimed before every call, for a job that overwrites its input."""

    expected: Any = None
    """The right answer. Each element may be off by `atol + rtol * abs(expected)`."""
    rtol: float = 0
    atol: float = 0
    check: Callable[[Any], object] | None = None
    """Gets the answer, and rejects it by returning False or raising AssertionError."""

    items: float = 1
    """The amount of work, for a rate in items/s."""
    bytes_read: float = 0
    """Each input once, whatever the algorithm really moves. With the next two it sets the limit."""
    bytes_written: float = 0
    flops: float = 0
    flop_type: FlopType = "f32"
    suits_matrix_units: bool = False
    """Makes `peak.gemm` the limit of the flops, where it is higher than `peak.fma`."""

    def __post_init__(self) -> None:
        if self.expected is None and self.check is None:
            raise ValueError(
                "a Job needs `expected` or `check`: there is no figure without a check"
            )
        if not isinstance(self.args, tuple | list):
            raise TypeError("a Job's args must be a tuple; for one argument, write args=(x,)")
        require_one_of(self.flop_type, "a Job's flop_type", get_args(FlopType))
        for name in ("rtol", "atol", "items", "bytes_read", "bytes_written", "flops"):
            if not 0 <= getattr(self, name) < math.inf:
                raise ValueError(f"a Job's {name} must be finite and not negative")


def arrays_in(value: Any) -> Iterator[tuple[Place, Any]]:
    if place := place_if_array(value):
        yield place, value
    elif isinstance(value, tuple | list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from arrays_in(part)


def gpu_place_of(job: Job) -> Place | None:
    """That of the job's first array on a GPU."""
    arrays = arrays_in((job.args, job.outputs, job.expected))
    return next((place for place, _ in arrays if place.device != "cpu"), None)


class Case:
    """The extension calls these methods, in the order of docs/method.md."""

    def __init__(
        self,
        job: Job,
        calls: Mapping[str, Callable[..., object]],
        device: str,
        unit: str,
        *,
        is_device_guessed: bool,
    ) -> None:
        self.job = job
        self.amount = {
            "items/s": job.items,
            "B/s": job.bytes_read + job.bytes_written,
            "FLOP/s": job.flops,
        }[unit]
        if self.amount == 0:
            raise ValueError(f"the Job states no work for a rate in {unit}")
        self._calls = calls
        self._device = device
        self._is_device_guessed = is_device_guessed
        place = gpu_place_of(job)
        self.stream = place.stream() if place and place.device == device else 0
        self._returned_layouts: dict[tuple[str, Shape, str], Place] = {}
        self._is_checked = False
        self._returned: Any = None

    def prepare(self, name: str) -> None:
        self.restore()
        returned = self._calls[name](*self.job.args)
        self._require_right_clock(returned)
        for place, array in arrays_in(returned):
            self._returned_layouts[place.kind, tuple(array.shape), place.dtype(array)] = place

    def restore(self) -> None:
        if self.job.restore is not None:
            self.job.restore()

    def call(self, name: str) -> None:
        # An ordinary sample frees its own result, or the next implementation would pay for that.
        returned = self._calls[name](*self.job.args)
        if self._is_checked:
            self._returned = returned

    def poison(self) -> None:
        self._is_checked = True
        self._returned = None
        for place, array in arrays_in(self.job.outputs):
            _poison(place, place.take(array, "outputs"))
        if self.job.outputs is None:
            self._poison_free_memory()

    def check(self) -> str | None:
        answer = self._returned if self.job.outputs is None else self.job.outputs
        self._returned = None
        job = self.job
        if job.expected is not None and (
            mismatch := find_mismatch(answer, job.expected, job.rtol, job.atol)
        ):
            return mismatch
        try:
            verdict = None if job.check is None else job.check(answer)
        except AssertionError as error:
            return " ".join(str(error).split()) or "an assertion of the check failed"
        return None if verdict is None or verdict else "the check returned False"

    def _poison_free_memory(self) -> None:
        """A new result is likely to get the block in which an earlier call left a right one."""
        blocks_a_result = 3
        spoiled = []
        for (_, shape, dtype), place in self._returned_layouts.items():
            with place:
                for _ in range(blocks_a_result):
                    spoiled.append(place.empty(shape, dtype))
                    _poison(place, spoiled[-1])

    def _require_right_clock(self, returned: Any) -> None:
        """Another device's clock, or another stream's, would not see the work."""
        places = [place for place, _ in arrays_in((self.job.args, self.job.outputs, returned))]
        if not places and self._is_device_guessed and is_gpu_in_use():
            raise ValueError("no array shows where the call works, so name the benchmark's device")
        for place in [place for place in places if place.device != "cpu"] or places:
            if place.device != self._device:
                raise ValueError(f"the call has {place}, but the device is {self._device}")
            if place.device != "cpu" and place.stream() != self.stream:
                raise ValueError(
                    f"the call has {place}, whose current stream is not the one that is timed"
                )


def _poison(place: Place, array: Any) -> None:
    dtype = place.dtype(array)
    with place:
        if "float" in dtype or "complex" in dtype:
            array[...] = math.nan
        elif "int" in dtype:
            pattern = b"\xa5" * array.itemsize
            array[...] = int.from_bytes(pattern, "little", signed=not dtype.startswith("u"))
        elif dtype == "bool":
            array[...] = ~array
