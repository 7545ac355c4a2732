"""A timing race of 16 commands, beside hyperfine."""

import json
import random
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from harness import duration, heading, row, timed, topcut

TRIALS = 5
PLAINLY_OUT = 3
"""An arm that takes this many times the fastest's time."""
COMMAND = "awk 'BEGIN {{ for (i = 0; i < {}; i++) sum += i }}'"


def loop_lengths() -> list[int]:
    """The fastest, three close rivals, and twelve that are up to 30 times slower."""
    factors = [1, 1.1, 1.2, 1.5] + [3 * 10 ** (i / 11) for i in range(12)]
    return random.sample([round(150_000 * factor) for factor in factors], len(factors))


def with_hyperfine(lengths: list[int], *flags: object) -> tuple[float, bool, float]:
    """Its seconds, whether it named the fastest, and the share of the time that went to arms plainly out."""
    commands = map(COMMAND.format, lengths)
    seconds = timed(["hyperfine", "--shell=none", "--export-json", "times.json", *flags, *commands]).seconds
    results = json.loads(Path("times.json").read_text())["results"]
    times: dict[int, list[float]] = {
        length: each["times"] for length, each in zip(lengths, results, strict=True)
    }
    fastest = min(lengths, key=lambda length: mean(times[length]))
    return seconds, fastest == min(lengths), wasted({length: sum(each) for length, each in times.items()})


def with_topcut(lengths: list[int]) -> tuple[float, bool, float]:
    pull = {"command": COMMAND.format("{arm}"), "value": "wall_time"}
    race = {"top": 1, "goal": "minimize", "confidence": 0.95, "tolerance": "5%", "rewards": "normal"}
    timing = topcut("run", race | {"arms": lengths, "pull": pull, "budget": 3000}, "--json", "--no-store")
    spent = {int(arm["name"]): arm["pulls"] * arm["mean"] for arm in timing.result["arms"]}
    return timing.seconds, timing.result["answer"] == [str(min(lengths))], wasted(spent)


def wasted(spent: dict[int, float]) -> float:
    return sum(each for length, each in spent.items() if length >= PLAINLY_OUT * min(spent)) / sum(
        spent.values()
    )


def beside_hyperfine() -> None:
    heading("16 commands", "time", "fastest named", "time on arms 3 times slower or more")
    races: dict[str, Callable[[list[int]], tuple[float, bool, float]]] = {
        "topcut, within 5% at 95%": with_topcut,
        "hyperfine": with_hyperfine,
        "hyperfine `--runs 10`": lambda lengths: with_hyperfine(lengths, "--runs", 10),
    }
    for name, race in races.items():
        seconds, right, shares = zip(*(race(loop_lengths()) for _ in range(TRIALS)), strict=True)
        row(name, duration(mean(seconds)), f"{sum(right)} of {TRIALS}", f"{mean(shares):.0%}")
