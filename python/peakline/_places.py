"""Where an array lives: its framework and its device.

No framework is imported here: whoever has an array of one has imported it already. NumPy is
imported late, so that the `peakline` command starts quickly.
"""

from __future__ import annotations

import importlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from peakline import _native

Shape = tuple[int, ...]


class Place(ABC):
    """One framework's arrays on one device. Work on them inside `with`."""

    kind: str
    """Such as "a NumPy array"."""

    def __init__(self, framework: Any, array_type: type, device: str) -> None:
        self.framework = framework
        self.array_type = array_type
        self.device = device

    def __str__(self) -> str:
        return f"{self.kind} on {self.device}"

    def __enter__(self) -> Place:
        return self

    def __exit__(self, *error: object) -> None:  # noqa: B027 - only CuPy has something to undo
        pass

    def take(self, value: Any, name: str) -> Any:
        """An argument as an array of this place. Numbers and lists are converted."""
        other = place_if_array(value)
        if other is None:
            return self.from_host(_as_numpy(value, name))
        if str(other) != str(self):
            raise ValueError(f"{name} is {other}, but the first array is {self}")
        return self._plain(value)

    def call(self, kernel: Callable[..., None], *arguments: Any) -> None:
        """Queues a kernel on the current stream. The arrays among its arguments must be dense."""
        if self.device == "cpu":
            stream = _native.cpu_stream()
        else:
            stream = _native.cuda_stream(self.device, self.stream(), self._scratch)
        kernel(
            stream, *[self._export(a) if isinstance(a, self.array_type) else a for a in arguments]
        )

    def _scratch(self, size: int) -> Any:
        return self._export(self.empty((size,), "uint8"))

    def dtype(self, array: Any) -> str:
        return str(array.dtype.name)

    def empty(self, shape: Shape, dtype: str) -> Any:
        return self.framework.empty(shape, dtype)

    def arange(self, count: int, dtype: str) -> Any:
        return self.framework.arange(count, dtype=dtype)

    def copy(self, array: Any, dtype: str | None = None) -> Any:
        """A new array in row-major order."""
        return array.astype(dtype or self.dtype(array), order="C")

    def view(self, array: Any, dtype: str) -> Any:
        """The same bytes as another type."""
        return array.view(dtype)

    def stream(self) -> int:
        """The handle of the framework's current CUDA stream."""
        return 0

    @abstractmethod
    def dense(self, array: Any, dtype: str | None = None) -> Any:
        """The array in row-major order. It is copied only if it has to be."""

    @abstractmethod
    def to_numpy(self, array: Any) -> Any: ...

    def _plain(self, array: Any) -> Any:
        return array

    def from_host(self, array: Any) -> Any:
        return self.framework.asarray(array)

    @abstractmethod
    def _export(self, array: Any) -> Any:
        """What the extension reads through DLPack. No stream is made to wait for another."""


class NumPyPlace(Place):
    kind = "a NumPy array"

    def __init__(self) -> None:
        numpy = importlib.import_module("numpy")
        super().__init__(numpy, numpy.ndarray, "cpu")

    def dense(self, array: Any, dtype: str | None = None) -> Any:
        # A type's name means this machine's byte order.
        ordered = self.framework.asarray(array, dtype or self.dtype(array), order="C")
        return ordered if ordered.flags.aligned else ordered.copy()

    def to_numpy(self, array: Any) -> Any:
        return array

    def _plain(self, array: Any) -> Any:
        if hasattr(array, "mask"):
            raise TypeError("the mask of a masked array would be lost; pass .compressed() or .data")
        return self.framework.asarray(array)

    def _export(self, array: Any) -> Any:
        return array


class CuPyPlace(Place):
    kind = "a CuPy array"

    def __init__(self, cupy: Any, device: Any) -> None:
        super().__init__(cupy, cupy.ndarray, f"cuda:{device.id}")
        self._device = device

    def __enter__(self) -> Place:
        self._device.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self._device.__exit__(*error)

    def dense(self, array: Any, dtype: str | None = None) -> Any:
        return array.astype(dtype or array.dtype, order="C", copy=False)

    def stream(self) -> int:
        return int(self.framework.cuda.get_current_stream(self._device.id).ptr)

    def to_numpy(self, array: Any) -> Any:
        return array.get()

    def _export(self, array: Any) -> Any:
        return array.__dlpack__(stream=-1)


class TorchPlace(Place):
    kind = "a PyTorch tensor"

    def __init__(self, torch: Any, device: Any) -> None:
        if device.type not in ("cpu", "cuda"):
            raise ValueError(f"the tensor is on {device}; Peakline takes those on cpu and cuda")
        super().__init__(torch, torch.Tensor, "cpu" if device.type == "cpu" else str(device))
        self._device = device

    def dtype(self, array: Any) -> str:
        return str(array.dtype).removeprefix("torch.")

    def empty(self, shape: Shape, dtype: str) -> Any:
        return self.framework.empty(shape, dtype=self._type(dtype), device=self._device)

    def arange(self, count: int, dtype: str) -> Any:
        return self.framework.arange(count, dtype=self._type(dtype), device=self._device)

    def copy(self, array: Any, dtype: str | None = None) -> Any:
        return self.empty(array.shape, dtype or self.dtype(array)).copy_(array)

    def view(self, array: Any, dtype: str) -> Any:
        return array.view(self._type(dtype))

    def dense(self, array: Any, dtype: str | None = None) -> Any:
        return array.contiguous() if dtype in (None, self.dtype(array)) else self.copy(array, dtype)

    def stream(self) -> int:
        return int(self.framework.cuda.current_stream(self._device).cuda_stream)

    def to_numpy(self, array: Any) -> Any:
        is_narrow = array.is_floating_point() and array.element_size() < 4  # NumPy lacks most
        return (array.float() if is_narrow else array).numpy(force=True)

    def _type(self, dtype: str) -> Any:
        return getattr(self.framework, dtype)

    def _plain(self, array: Any) -> Any:
        if array.layout != self.framework.strided:
            raise TypeError(f"the tensor's layout is {array.layout}; pass .to_dense()")
        # A conjugation or negation may be no more than a flag, which DLPack does not carry.
        return (array.detach() if array.requires_grad else array).resolve_conj().resolve_neg()

    def from_host(self, array: Any) -> Any:
        return self.framework.tensor(array, device=self._device)

    def _export(self, array: Any) -> Any:
        return self.framework.to_dlpack(array)


def _as_numpy(value: Any, name: str) -> Any:
    numpy = importlib.import_module("numpy")
    if isinstance(value, bytes | bytearray):
        return numpy.frombuffer(value, "uint8")
    if hasattr(value, "__dlpack__"):  # converting it could bring it from a GPU unasked
        raise TypeError(
            f"{name} is a {type(value).__name__}; use from_dlpack of NumPy, PyTorch or CuPy"
        )
    array = numpy.asarray(value)
    if array.dtype.kind not in "biufc":
        raise TypeError(f"{name} must be an array or a list of numbers, not {value!r:.40}")
    return array


def place_if_array(value: Any) -> Place | None:
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        return TorchPlace(torch, value.device)
    if (cupy := sys.modules.get("cupy")) and isinstance(value, cupy.ndarray):
        return CuPyPlace(cupy, value.device)
    if (numpy := sys.modules.get("numpy")) and isinstance(value, numpy.ndarray):
        return NumPyPlace()
    return None


def place_of(*values: Any) -> Place:
    """That of the first array. Without one it is NumPy's."""
    for value in values:
        if place := place_if_array(value):
            return place
    return NumPyPlace()


def is_gpu_in_use() -> bool:
    torch = sys.modules.get("torch")
    return "cupy" in sys.modules or bool(torch and torch.cuda.is_initialized())
