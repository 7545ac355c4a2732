"""The benchmark. `./dev bench [NAME...]` builds topcut, calls this, and prints tables in Markdown."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import chance
import flow_line
import growth
import kills
import overhead
import paths
import peers
import races
import timings


def program(*command: str) -> Callable[[], object]:
    return partial(subprocess.run, command, check=True)


def with_wheel(script: str) -> Callable[[], object]:
    return program(os.environ["BENCH_PYTHON"], str(Path(__file__).with_name(script)))


USUAL: dict[str, Callable[[], object]] = {
    "pulls": overhead.pulls,
    "runs": overhead.runs,
    "scale": overhead.scale,
    "growth": growth.growth,
    "python": with_wheel("python_calls.py"),
    "paths": paths.every_path,
    "cluster": overhead.cluster,
    "busy": program("topcut-bench-slots", "busy"),
    "slots": flow_line.slots_and_storing,
    "kills": kills.beside_a_reader,
    "flow": flow_line.small_and_medium,
    "certificates": peers.certificates,
    "kn": program("topcut-bench-rivals", "certificates"),
    "prior": program("topcut-bench-rivals", "budgets"),
    "sets": peers.evaluation_sets,
    "pipelines": with_wheel("pipelines.py"),
    "hyperfine": timings.beside_hyperfine,
}
ALL = USUAL | {
    "flow128": flow_line.large,
    "adaptive_race": races.adaptive_race,
    "item_race": races.item_race,
    "chance": chance.calibration,
    "drift": program("topcut-bench-slots", "drift"),
    "cheap": program("topcut-bench-slots", "cheap"),
}


def main(build: str, *names: str) -> None:
    if unknown := set(names) - set(ALL):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(ALL)}.")
    os.environ["PATH"] = os.path.abspath(build) + os.pathsep + os.environ["PATH"]
    with tempfile.TemporaryDirectory(dir=build) as folder:
        os.chdir(folder)
        for name in names or USUAL:
            ALL[name]()


if __name__ == "__main__":
    main(*sys.argv[1:])
