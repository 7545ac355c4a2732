"""The Python package's own cost. The benchmark runs this with the Python that has the wheel."""

import asyncio
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy  # type: ignore[import]
import topcut
from harness import duration, heading, row

CHANCES = numpy.linspace(0.1, 0.9, 10)
BATCH = 1024


def toss(pull: Any) -> Any:
    return pull.seed / 2**31 < pull.arm


def toss_all(pulls: Any) -> Any:
    return pulls.seeds / 2**31 < CHANCES[pulls.arm_indices]


def bare_loop(function: Callable[[Any], Any], argument: object, calls: int) -> None:
    for _ in range(calls):
        function(argument)


def least_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(5))


def beside_loop(name: str, function: Callable[[Any], Any], argument: object, size: int, budget: int) -> None:
    """The bare loop makes no pulls or seeds, and hands the function the same argument each time."""
    play = partial(topcut.run, function, CHANCES, top=1, budget=budget, seed=1, batched=size > 1)
    ours = least_seconds(play) / play().pulls
    bare = least_seconds(partial(bare_loop, function, argument, budget // size)) / budget
    row(name, duration(ours), f"bare loop: {duration(bare)}")


def import_seconds() -> float:
    script = "import time; start = time.perf_counter(); import topcut; print(time.perf_counter() - start)"
    return statistics.median(
        float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(11)
    )


def busy_share(slots: int) -> float:
    """The time within the function, over that of all slots from the call of `run` to its return."""
    busy = 0.0

    async def request(pull: topcut.Pull) -> Any:
        nonlocal busy
        start = time.perf_counter()
        await asyncio.sleep(random.Random(pull.seed).uniform(0.1, 0.3))
        busy += time.perf_counter() - start
        return toss(pull)

    start = time.perf_counter()
    topcut.run(request, CHANCES, top=1, budget=100 * slots, rounds=4, seed=1, jobs=slots, progress=False)
    return busy / slots / (time.perf_counter() - start)


def main() -> None:
    heading("Python", "topcut", "beside it")
    beside_loop("a pull", toss, topcut.Pull(0.5, seed=2**30), 1, 2_000_000)
    batch = SimpleNamespace(seeds=numpy.arange(BATCH) << 20, arm_indices=numpy.arange(BATCH) % len(CHANCES))
    beside_loop("a pull, batched with numpy", toss_all, batch, BATCH, 10_000_000)
    row("`import topcut`", duration(import_seconds()), "")
    row("256 async pulls of 0.1 to 0.3 s at a time, 4 rounds: slots busy", f"{busy_share(256):.1%}", "")


if __name__ == "__main__":
    main()
