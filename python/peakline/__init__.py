"""Peakline's kernels for NumPy, PyTorch and CuPy arrays, its harness, and its stored results.

A kernel runs on its array's device and the framework's current stream, leaves its input as it was,
and returns the same kind of array.
"""

from peakline import _native
from peakline._benchmark import benchmark
from peakline._case import Job
from peakline._numerics import fft, ifft, lu, md5
from peakline._primitives import compact, is_heap, reduce, scan
from peakline._program import cmake_prefix
from peakline._rays import Hits, Model, Tracks, rays
from peakline._results import results
from peakline._sorting import TopK, sort, sort_pairs, top_k

__version__: str = _native.version()

__all__ = [
    "Hits",
    "Job",
    "Model",
    "TopK",
    "Tracks",
    "benchmark",
    "cmake_prefix",
    "compact",
    "fft",
    "ifft",
    "is_heap",
    "lu",
    "md5",
    "rays",
    "reduce",
    "results",
    "scan",
    "sort",
    "sort_pairs",
    "top_k",
]
