#!/usr/bin/env python3
"""Measures one device for publication, and writes one anonymous run.

It needs only Python's standard library, so it can go to a node beside a bundle.
"""

import argparse
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# What follows a plain run, by back end and kind of device, the most wanted first. The sizes and
# inputs include those at which Peakline is known to lose. MODEL is the file of --model.
CHAMBER = "ray.fire -a model=MODEL -a volume=2 -a origin=180:250:-27"
FURTHER_COMMANDS = {
    ("cuda", "gpu"): [
        f"{CHAMBER} -a rays=80M -a source=point,volume",
        "sort -a type=u32,u64 -a elements=2^20,2^28 -a input=uniform,low_entropy",
        "peak.read peak.write top_k -a bytes=2^31"
        " -a elements=2^17 -a rows=1024 -a k=50 -a input=normal",
        "lu -a n=8,16,32 -a batch=65536",
        "lu -a n=64,128 -a batch=4096",
        "lu -a n=8,32,128,512,2048,8192",
        "fft -a length=32768,6,31,34,127,257,289,1000,1116,2000,8192,20000,100000,2^20,2^21,2^24",
        "fft -a type=f64 -a length=512,1116,4096,10000,65536,2^21",
        "sort sort_pairs -a type=f32 -a elements=4500,2^24 -a input=few_unique,sorted,normal",
        "sort -a type=u32,f32 -a elements=2^21,2^28 -a input=normal",
        "md5 md5.search -a length=32,1000 -a lengths=equal,mixed -a bytes=256MiB"
        " -a keys=1680700000 -a hash=whole",
        "peak.gemm -a type=tf32,f8,i8",
        "peak.fma pieces -a type=i64,u64",
        "lu -a n=16384",
    ],
    ("opencl", "gpu"): [
        f"{CHAMBER} -a rays=80M",
        "peak.read md5.search -a bytes=2^31 -a keys=1680700000 -a hash=whole",
        "lu fft -a n=2048,8192 -a length=1000,1009,4093,65536,2^20",
        "lu -a n=32,128 -a batch=4096",
    ],
    ("vulkan", "gpu"): [
        f"{CHAMBER} -a rays=10M -a source=point,volume -a precision=f64,f32",
    ],
    ("opencl", "cpu"): [f"{CHAMBER} -a rays=2M"],
    ("cpu", "cpu"): [
        f"{CHAMBER} -a rays=2M -a source=point,volume",
        "ray.build ray.closest -a model=tokamak -a points=10k",
        "reduce scan compact lu -a elements=2^26 -a n=64,256,2048",
        # The serial std::sort would take a minute.
        "sort -a elements=2^26 --impl peakline --impl vqsort --impl std_par",
        "sort -a type=u32,f32 -a elements=2^14,2^24 -a input=uniform,few_unique"
        " --impl peakline --impl vqsort",
        "fft -a points=2^22 -a length=512,2,8,64,1000,4093,4096,65536",
        "fft -a points=2^22 -a type=f64 -a length=512,4093",
        "lu -a n=8,32,128 -a batch=1024",
        "md5 md5.search -a length=32,1000 -a lengths=equal,mixed -a hash=whole",
        "md5 -a length=1MiB -a bytes=1MiB",
    ],
}
BRIEFLY = "--energy none --max-time 0.15"

SECONDS_TO_STOP = 20


class NoRunError(Exception):
    pass


def run_until(command: list[str], deadline: float | None) -> int:
    """At the deadline the program is interrupted, and keeps the cases that it has finished."""
    # Saved launch shapes would flatter us, and a core type set for the system would slow OpenBLAS.
    environment = {**os.environ, "PEAKLINE_TUNING": "off"}
    environment.pop("OPENBLAS_CORETYPE", None)
    with subprocess.Popen(command, env=environment) as process:
        try:
            return process.wait(None if deadline is None else deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGTERM)
        try:
            return process.wait(SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            process.kill()
            return process.wait()


def measure(options: argparse.Namespace, arguments: str, deadline: float | None) -> Json:
    words = [*arguments.split(), "-d", options.device]

    def with_model(model: object) -> list[str]:
        return [word.replace("MODEL", str(model)) for word in words]

    shown = " ".join(["peakline run", *with_model(options.model and options.model.name)])
    print(f"$ {shown}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "run.json")
        keep = ["--no-store", "--cluster", "off", "--json", str(file)]
        status = run_until([options.program, "run", *with_model(options.model), *keep], deadline)
        if not file.exists():
            raise NoRunError(f"`{shown}` gave no results (exit status {status})")
        exported = subprocess.check_output([options.program, "export", file, "--anonymous"])
    run: Json = json.loads(exported)["runs"][0]
    run["commands"] = [shown + ("  # cut short" if run.pop("interrupted", False) else "")]
    return run


def add_to(run: Json, further: Json) -> None:
    """A case that was measured twice keeps its first figure, whichever is better."""

    def case(result: Json) -> str:
        return json.dumps([result["benchmark"], result["axes"]], sort_keys=True)

    known = {case(result) for result in run["results"]}
    run["results"] += [result for result in further["results"] if case(result) not in known]
    run["commands"] += further["commands"]
    kinds = {finding["kind"] for finding in run.get("findings", [])}
    for finding in further.get("findings", []):
        if finding["kind"] not in kinds:
            run.setdefault("findings", []).append(finding)


def rounded(value: Any, digits: int = 5) -> Any:
    if isinstance(value, dict):
        return {name: rounded(item, digits) for name, item in value.items()}
    if not isinstance(value, float):
        return value
    number = float(f"{value:.{digits}g}")
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def small(result: Json) -> Json:
    """Samples would be most of the file, and `compare` needs only their number and interval."""
    figures: Json = rounded(result)
    if samples := figures.get("seconds", {}).pop("samples", None):
        figures["seconds"].pop("throttled", None)
        figures["seconds"] |= rounded(
            {"count": len(samples), "deviation": statistics.pstdev(samples)}
        )
    if "rate" in result and "seconds" in result:
        # `compare` takes rate times time for the work, which must not seem to have changed.
        work = result["rate"]["value"] * result["seconds"]["median"]
        figures["rate"]["value"] = rounded(work / figures["seconds"]["median"], 8)
    return figures | {"axes": result["axes"]}


def write(run: Json, path: Path) -> None:
    """One line a result, so that a diff can be read."""
    lines = ",\n".join(json.dumps(small(one), separators=(",", ":")) for one in run["results"])
    heading = {name: value for name, value in run.items() if name != "results"}
    file = {"format": "peakline", "version": 1, "runs": [heading | {"results": []}]}
    text = json.dumps(file, indent=1).replace('"results": []', f'"results": [\n{lines}\n]')
    draft = path.with_suffix(".partial")
    draft.write_text(text + "\n")
    draft.replace(path)


def publish(options: argparse.Namespace) -> list[str]:
    """Gives what went wrong or was left out. The file is whole after each command."""
    start = time.monotonic()
    deadline = None if options.seconds is None else start + options.seconds
    options.output.parent.mkdir(parents=True, exist_ok=True)
    run = measure(options, "", deadline)
    run["label"] = options.output.stem
    run["commit"] = options.commit or run["commit"]
    write(run, options.output)

    faults = []
    kind = (options.device.split(":")[0], run["devices"][0]["kind"])
    for arguments in FURTHER_COMMANDS.get(kind, []):
        if "MODEL" in arguments and not options.model:
            continue
        if deadline is not None and time.monotonic() >= deadline:
            faults.append(f"no time was left for `{arguments}`")
            continue
        print(f"{time.monotonic() - start:.0f} s so far", flush=True)
        try:
            add_to(run, measure(options, f"{arguments} {BRIEFLY}", deadline))
            write(run, options.output)
        except NoRunError as error:
            faults.append(str(error))

    print(f"{options.output}: {len(run['results'])} results in {time.monotonic() - start:.0f} s")
    faults += [command for command in run["commands"] if command.endswith("cut short")]
    return faults + [finding["text"] for finding in run.get("findings", [])]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of peakline")
    parser.add_argument("device", help="one device, such as cuda:0")
    parser.add_argument("output", type=Path, help="such as results/h100-cuda.json")
    parser.add_argument("--model", type=Path, help="the CAD tokamak, for the rays in its chamber")
    parser.add_argument("--seconds", type=float, help="stop after this long, and keep what is done")
    parser.add_argument("--commit", help="of the program, if the working directory is no checkout")
    options = parser.parse_args()
    if options.model and not options.model.is_file():
        parser.error(f"--model: there is no file '{options.model}'")
    if options.device != "cpu" and ":" not in options.device:
        parser.error(f"name one device, such as cuda:0, and not '{options.device}'")
    return options


def main() -> int:
    try:
        faults = publish(parse_options())
    except (NoRunError, OSError, subprocess.CalledProcessError) as error:
        print(f"measure: {error}", file=sys.stderr)
        return 2
    for fault in faults:
        print(f"measure: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
