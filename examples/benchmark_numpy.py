"""Benchmarks a Python function beside NumPy's: python examples/benchmark_numpy.py"""

import numpy as np

import peakline


def running_sums(elements: int) -> peakline.Job:
    x = np.random.default_rng(0).integers(0, 100, elements)
    return peakline.Job(
        args=(x,),
        expected=np.cumsum(x),
        items=elements,
        bytes_read=x.nbytes,
        bytes_written=x.nbytes,
    )


rows = peakline.benchmark(
    "running_sums",
    {"peakline": peakline.scan},
    running_sums,
    peers={"numpy": np.cumsum},
    axes={"elements": [2**16, 2**22]},
    max_time=0.1,
)
for row in rows:
    print(row["implementation"], row["elements"], row["seconds"])
