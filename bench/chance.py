"""How often an answer is right, beside the chance that topcut estimated for it.

`python3 bench/chance.py TABLE...` measures on tables of your own (`arm,item,value`, higher is better), with
the `topcut` on PATH.
"""

import csv
import math
import os
import random
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from harness import Json, heading, row, topcut

BIN_EDGES = (0.0, 0.3, 0.5, 0.7, 0.9, 0.98, 1.0)

Instance = tuple[Json, dict[str, float]]
"""A scenario with no task yet, and each arm's true mean."""


@dataclass
class Trial:
    chance: float
    right: bool


def arm_count() -> int:
    return random.choice([2, 3, 5, 10, 20, 50, 100])


def simulated(pull: str, arms: list[Json]) -> Instance:
    named: list[Json] = [{"arm": f"a{i}", **arm} for i, arm in enumerate(arms)]
    return {"arms": named, "pull": pull}, {arm["arm"]: arm["mean"] for arm in named}


def coins(mean: Callable[[], float]) -> Instance:
    return simulated("bernoulli", [{"mean": mean()} for _ in range(arm_count())])


def normals(mean: Callable[[], float]) -> Instance:
    return simulated("normal", [{"mean": mean(), "sd": random.uniform(1, 6)} for _ in range(arm_count())])


def replayed(path: str) -> Instance:
    values: dict[str, list[float]] = defaultdict(list)
    with open(path) as table:
        for line in csv.DictReader(table):
            values[line["arm"]].append(float(line["value"]))
    return {"pull": {"replay": path}}, {arm: statistics.fmean(own) for arm, own in values.items()}


def written(header: str, lines: Iterable[str]) -> Instance:
    Path("values.csv").write_text("\n".join([header, *lines]) + "\n")
    return replayed("values.csv")


def skewed() -> Instance:
    shapes = [(random.gauss(0, 0.3), random.uniform(0.3, 1.3)) for _ in range(min(20, arm_count()))]
    lines = (
        f"a{i},{random.lognormvariate(*shape):.4f}" for i, shape in enumerate(shapes) for _ in range(200)
    )
    return written("arm,value", lines)


def item_table(value: Callable[[float, float], float]) -> Instance:
    """`value` gets an arm's skill on an item's topic, and the item's difficulty."""
    arms = [(random.gauss(0, 0.4), random.gauss(0, 0.5)) for _ in range(min(30, arm_count()))]
    items = [(random.gauss(0, 1.5), random.gauss(0, 1)) for _ in range(300)]
    lines = (
        f"a{i},{j},{value(skill + leaning * topic, difficulty):.4g}"
        for i, (skill, leaning) in enumerate(arms)
        for j, (difficulty, topic) in enumerate(items)
    )
    return written("arm,item,value", lines)


INDEPENDENT: dict[str, Callable[[], Instance]] = {
    "coins": lambda: coins(lambda: random.betavariate(4, 3)),
    "rare coins": lambda: coins(lambda: random.betavariate(2, 30)),
    "normal": lambda: normals(lambda: random.gauss(0, 1)),
    "normal, few far ahead": lambda: normals(lambda: random.expovariate(1) ** 2),
    "log-normal": skewed,
}
PAIRED: dict[str, Callable[[], Instance]] = {
    "solved or not": lambda: item_table(lambda skill, hard: int(random.gauss(skill, 0.7) > hard)),
    "scores": lambda: item_table(lambda skill, hard: random.gauss(skill - hard, 1)),
    "times with a cutoff": lambda: item_table(
        lambda skill, hard: -min(20, math.exp(random.gauss(hard - skill, 1)))
    ),
}


def play(instance: Instance, most_pulls_each: int) -> Trial | None:
    """A run with a random task, tolerance and budget. None if it gave no chance."""
    scenario, truth = instance
    ranked = sorted(truth.values(), reverse=True)
    places = random.randint(1, min(5, len(ranked) - 1))
    task = random.choice(["top", "top", "top", "select"])
    tolerance = random.choice([0, 0.1 * statistics.pstdev(ranked)])
    budget = round(len(ranked) * 10 * (most_pulls_each / 10) ** random.random())
    keys = {task: places, "goal": "maximize", "tolerance": tolerance, "budget": budget, "agents": 1}
    result = topcut("run", scenario | keys, "--json", "--seed", random.getrandbits(31)).result
    if result["chance"] is None:
        return None
    worst = min(truth[arm] for arm in result["answer"])
    best_other = max(mean for arm, mean in truth.items() if arm not in result["answer"])
    miss = best_other - worst if task == "top" else abs(worst - ranked[places - 1])
    return Trial(result["chance"], miss <= tolerance + 1e-12)


def share_right(trials: list[Trial], low: float, high: float) -> str:
    inside = [trial.right for trial in trials if low <= trial.chance < high]
    return f"{statistics.fmean(inside):.0%} of {len(inside)}" if inside else ""


def measure(families: dict[str, Callable[[], Instance]], most_pulls_each: int, runs: int = 150) -> None:
    bins = [*pairwise(BIN_EDGES), (0.9, 1.0)]
    heading("estimated", *(f"{low} to {high}" for low, high in bins))
    everything: list[Trial] = []
    for name, draw in families.items():
        trials = [trial for _ in range(runs) if (trial := play(draw(), most_pulls_each))]
        row(name, *(share_right(trials, *ends) for ends in bins))
        everything += trials
    row("all", *(share_right(everything, *ends) for ends in bins))


def calibration() -> None:
    measure(INDEPENDENT, 3000)
    measure(PAIRED, 250)


def on_tables(paths: list[str]) -> None:
    tables = {Path(path).stem: replayed(os.path.abspath(path)) for path in paths}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        measure({name: always(table) for name, table in tables.items()}, 250)


def always(instance: Instance) -> Callable[[], Instance]:
    return lambda: instance


if __name__ == "__main__":
    on_tables(sys.argv[1:])
