"""The published runs, with each of our results beside its peers."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

BACKENDS = {"cuda": "CUDA", "opencl": "OpenCL", "vulkan": "Vulkan"}


@dataclass
class Case:
    result: Json
    peers: list[Json]  # those with a figure, the fastest first
    faulty_peers: list[Json]

    @property
    def benchmark(self) -> str:
        return str(self.result["benchmark"])

    @property
    def axes(self) -> Json:
        """A model has its name in place of its hash."""
        axes = dict(self.result["axes"])
        if "model" in axes:
            axes["model"] = self.result["counters"].get("model_name", axes["model"])
        return axes

    @property
    def is_compared(self) -> bool:
        return bool(self.peers) and self.result["role"] == "own" and "seconds" in self.result

    def speed_up_over(self, peer: Json) -> float:
        return float(peer["seconds"]["median"] / self.result["seconds"]["median"])

    @property
    def speed_up(self) -> float:
        return self.speed_up_over(self.peers[0])


@dataclass
class Run:
    name: str
    record: Json
    cases: list[Case]

    @property
    def device(self) -> Json:
        return dict(self.record["devices"][0])

    @property
    def title(self) -> str:
        device = self.device
        name = device["name"]
        if device["kind"] == "cpu":
            model = self.record["system"]["cpu"].replace("(R)", "").removesuffix(" Processor")
            name = f"{model}, {device['compute_units']} threads"
        backend = BACKENDS.get(device["id"].split(":")[0])
        return f"{name}, {backend or 'native'}"

    @property
    def compared(self) -> list[Case]:
        return [case for case in self.cases if case.is_compared]

    @property
    def losses(self) -> list[Case]:
        """The worst first."""
        losses = [case for case in self.compared if case.speed_up < 1]
        return sorted(losses, key=lambda case: case.speed_up)

    @property
    def peer_versions(self) -> dict[str, str]:
        """A peer that loads its library at run time says which it found."""
        return {
            peer["implementation"]: peer["counters"].get("library")
            or peer["counters"].get("library_version")
            or peer["implementation_version"]
            for case in self.cases
            for peer in case.peers
        }


def with_peers(result: Json, results: list[Json]) -> Case:
    case = (result["benchmark"], result["axes"], "peer")
    peers = [one for one in results if (one["benchmark"], one["axes"], one["role"]) == case]
    timed = [peer for peer in peers if peer["status"] == "ok"]
    return Case(
        result,
        sorted(timed, key=lambda peer: peer["seconds"]["median"]),
        [peer for peer in peers if peer["status"] in ("wrong", "failed")],
    )


def read_run(path: Path) -> Run:
    records = json.loads(path.read_text(encoding="utf-8"))["runs"]
    if len(records) != 1 or "commands" not in records[0]:
        raise ValueError(f"{path} was not written by `./dev measure`")
    results = records[0]["results"]
    ours = [one for one in results if one["role"] != "peer" and one["status"] != "skipped"]
    return Run(path.stem, records[0], [with_peers(one, results) for one in ours])


def read_runs(folder: Path) -> list[Run]:
    """GPUs first."""
    runs = [read_run(path) for path in folder.glob("*.json")]
    return sorted(runs, key=lambda run: (run.device["kind"] == "cpu", run.name))
