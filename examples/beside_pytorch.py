"""Times top_k and sort beside PyTorch's, on a GPU: python examples/beside_pytorch.py [--small]"""

import sys

import torch

import peakline

# Rows x elements, and for top_k also k.
TOP_K = ["1x268435456:1024", "1024x131072:50", "1x131072:50", "65536x64:8"]
SORT = ["1x268435456", "1x1048576", "1024x131072", "16384x1024"]
WITH_INDICES = [2**28, 2**20]
if "--small" in sys.argv:
    TOP_K, SORT, WITH_INDICES = ["4x4096:5"], ["4x4096"], [4096]


def normal_floats(shape: str) -> torch.Tensor:
    return torch.randn([int(length) for length in shape.split("x")], device="cuda")


def top_k(case: str) -> peakline.Job:
    shape, k = case.split(":")
    x = normal_floats(shape)
    best = x.sort(descending=True).values[:, : int(k)].clone()

    def check(answer: tuple[torch.Tensor, torch.Tensor]) -> bool:
        values, indices = answer
        are_distinct = bool(indices.sort().values.diff().all())
        return are_distinct and values.equal(best) and x.gather(1, indices).equal(best)

    return peakline.Job(args=(x, int(k)), check=check, items=x.numel(), bytes_read=x.nbytes)


def sort(shape: str) -> peakline.Job:
    x = normal_floats(shape)
    return peakline.Job(
        args=(x,),
        check=x.sort().values.equal,
        items=x.numel(),
        bytes_read=x.nbytes,
        bytes_written=x.nbytes,
    )


def sort_with_indices(elements: int) -> peakline.Job:
    x = torch.randn(elements, device="cuda")
    values, indices = x.sort(stable=True)
    return peakline.Job(
        args=(x,),
        check=lambda answer: values.equal(answer[0]) and indices.equal(answer[1]),
        items=elements,
        bytes_read=x.nbytes,
        bytes_written=x.nbytes + indices.nbytes,
    )


def sort_and_widen(x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    values, order = peakline.sort_pairs(x, torch.arange(len(x), dtype=torch.int32, device=x.device))
    return values, order.long()


rows = peakline.benchmark(
    "python.top_k",
    {"peakline": peakline.top_k},
    top_k,
    peers={"torch": torch.topk},
    axes={"case": TOP_K},
    samples=15,
)
rows += peakline.benchmark(
    "python.sort",
    {"peakline": peakline.sort},
    sort,
    peers={"torch": lambda x: x.sort().values},
    axes={"shape": SORT},
    samples=15,
)
rows += peakline.benchmark(
    "python.sort_with_indices",
    {"peakline": sort_and_widen},
    sort_with_indices,
    peers={"torch": lambda x: x.sort(stable=True)},
    axes={"elements": WITH_INDICES},
    samples=15,
)
