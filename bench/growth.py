"""Work that could grow faster than the job: many pairs, long sweeps, many rounds, and held values."""

import random
from collections.abc import Callable
from functools import partial

from harness import Json, Timing, duration, fastest, heading, row, topcut
from instances import GK4, listed, random_answers, random_coins, random_correlations, random_table


def run(scenario: Json) -> Timing:
    return topcut("run", scenario, "--json", "--no-store")


def tenfold(name: str, size: int, measure: Callable[[int], Timing]) -> None:
    small, large = (fastest(3, partial(measure, count)).seconds for count in (size, 10 * size))
    row(f"{name}, from {size:,} to {10 * size:,}", duration(small), duration(large), f"{large / small:.0f}")


def half_of(task: str, instance: Callable[[int], Json], arms: int) -> Timing:
    race = {"goal": "maximize", "confidence": 0.95, "protocol": "paired_race", "paired": True}
    return run(instance(arms) | race | {task: arms // 2, "tolerance": 0.05})


def normal_arms(count: int) -> Json:
    return {"arms": [{"mean": random.gauss(0, 1), "sd": 0.2} for _ in range(count)], "pull": "normal"}


def sweep(values: int) -> Timing:
    study = {"trials": 1, "sweep": {"tolerance": [step / 1e6 for step in range(values)]}}
    coins = {"top": 1, "arms": listed(GK4), "pull": "bernoulli", "budget": 200}
    return topcut("study", coins | {"study": study}, "--json")


def many_rounds(rounds: int) -> Timing:
    return run(random_coins(20) | {"top": 1, "paired": True, "budget": 100 * rounds, "rounds": rounds})


def times() -> None:
    heading("work", "small", "large", "ratio")
    for task in "top", "select":
        for kind, instance in ("300 scores", partial(random_table, items=300)), ("normal seeds", normal_arms):
            tenfold(f"`paired_race`, `{task}` n/2, {kind}, arms", 1000, partial(half_of, task, instance))
    answers = partial(half_of, "top", partial(random_answers, items=500))
    tenfold("`paired_race`, `top` n/2, 500 right or wrong, arms", 300, answers)
    tenfold("`paired_race`, `top` n/2, coins, arms", 300, partial(half_of, "top", random_coins))
    tenfold("a sweep with one list, values", 300, sweep)
    tenfold("`paired_focus`, rounds", 1000, many_rounds)


def memory() -> None:
    heading("memory", "peak")
    for agents in 1, 64:
        vectors = {"correlated": 5, "budget": 32_000_000, "rounds": 1, "agents": agents}
        peak = run(random_correlations(1000) | vectors).peak_bytes
        row(f"correlated, 1,000 arms and 32,000 vectors, `agents: {agents}`", f"{peak / 1e6:.0f} MB")
    paired = run(random_coins(1000) | {"top": 10, "paired": True, "budget": 40_000_000})
    row("a paired pull, of 40 million", f"{paired.peak_bytes / paired.result['pulls']:.0f} bytes")


def growth() -> None:
    # A child's peak memory counts this process's, which the large results below would raise.
    memory()
    times()
