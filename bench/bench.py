"""The benchmark. `./dev bench [NAME...]` builds topcut, calls this, and prints tables in Markdown."""

import os
import sys
import tempfile
from collections.abc import Callable

import chance
import flow_line
import kills
import overhead
import paths
import peers

USUAL: dict[str, Callable[[], None]] = {
    "pulls": overhead.pulls,
    "runs": overhead.runs,
    "scale": overhead.scale,
    "cluster": overhead.cluster,
    "kills": overhead.kills,
    "paths": paths.every_path,
    "certificates": peers.certificates,
    "irace": peers.beside_irace,
    "slots": flow_line.slots_and_storing,
    "flow": flow_line.small_and_medium,
}
ALL = USUAL | {
    "optuna": peers.beside_optuna,
    "flow128": flow_line.large,
    "reader": kills.beside_a_reader,
    "chance": chance.calibration,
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
