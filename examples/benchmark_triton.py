"""Benchmarks a Triton kernel beside PyTorch's, on a GPU: python examples/benchmark_triton.py"""

import torch
import triton
import triton.language as tl

import peakline


@triton.jit
def add_kernel(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: int, block: tl.constexpr):  # noqa: ANN201
    i = tl.program_id(0) * block + tl.arange(0, block)
    tl.store(out + i, tl.load(x + i, mask=i < n) + tl.load(y + i, mask=i < n), mask=i < n)


def triton_add(x: torch.Tensor, y: torch.Tensor, out: torch.Tensor) -> None:
    add_kernel[(triton.cdiv(len(x), 1024),)](x, y, out, len(x), block=1024)


def addition(elements: int) -> peakline.Job:
    x, y, out = torch.rand(3, elements, device="cuda")
    return peakline.Job(
        args=(x, y, out),
        outputs=out,
        expected=x.cpu() + y.cpu(),
        bytes_read=x.nbytes + y.nbytes,
        bytes_written=out.nbytes,
    )


rows = peakline.benchmark(
    "add",
    triton_add,
    addition,
    peers={"torch": lambda x, y, out: torch.add(x, y, out=out)},
    axes={"elements": [2**16, 2**24]},
    unit="B/s",
    max_time=0.1,
)
