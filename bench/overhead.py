"""topcut's own cost: for a pull, a round, a run and a trial, and as arms, agents and nodes multiply."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from harness import Json, duration, fastest, heading, on_cluster, row, timed, topcut
from instances import GK4, listed, random_coins, random_table


def program(pull: dict[str, str], arms: int, budget: int) -> Json:
    names = [f"a{i}" for i in range(arms)]
    return {"top": 1, "goal": "maximize", "arms": names, "pull": pull, "budget": budget}


def pulls() -> None:
    heading("one pull", "topcut", "beside it")
    for arms in (10, 10_000):
        bare, hosted = map(float, timed(["topcut-bench", "function", arms, 100_000_000]).output.split())
        row(f"C++ function, {arms:,} arms", f"{hosted:.1f} ns", f"bare loop: {bare:.1f} ns")

    for paired in (False, True):
        scenario = program({"server": "topcut-bench serve 0"}, 1000, 2_000_000) | {"paired": paired}
        served = topcut("run", scenario, "--json")
        cost = duration(served.own_cpu_seconds / served.result["pulls"])
        row(f"`server`{', paired' if paired else ''}, run file on (CPU)", cost, "")

    Path("numbers").write_text("1\n" * 2000)
    commands = program({"command": "expr {seed} + 1 + {arm}"}, 0, 2000) | {"arms": list(range(10))}
    ours = fastest(3, lambda: topcut("run", commands, "--jobs", 2)).seconds
    xargs = fastest(
        3, lambda: timed(["xargs", "-a", "numbers", "-P2", "-n1", "expr", 1, "+", 1, "+"])
    ).seconds
    row("command, run file on", duration(ours / 2000), f"`xargs -P`: {duration(xargs / 2000)}")


def runs() -> None:
    heading("whole command", "time")
    race = {"pull": "bernoulli", "confidence": 0.95}
    gk4 = race | {"top": 1, "arms": listed(GK4)}
    row("`run`, gk4", duration(fastest(20, lambda: topcut("run", gk4)).seconds))
    poly = race | {"top": 10, "arms": {"family": "polynomial", "count": 10_000}}
    row("`run`, poly10k", duration(fastest(5, lambda: topcut("run", poly)).seconds))
    study = topcut("study", gk4 | {"agents": 16}, "--trials", 20_000, "--jobs", 1)
    row("`study`, gk4, 16 agents, one core", f"{20_000 / study.seconds:,.0f} trials a second")
    table = random_table(1000, 2000)
    exact = topcut("run", table | {"correlated": 5})
    row("`run`, exact `correlated: 5` of 1,000 columns and 2,000 rows", duration(exact.seconds))
    scores = ["topcut", "analyze", table["pull"]["replay"], "--layout", "wide", "--goal", "maximize"]
    seconds = fastest(3, lambda: timed([*scores, "--top", 10, "--rewards", "normal"])).seconds
    row("`analyze`, the top 10 of 1,000 arms on 2,000 items", duration(seconds))


def grow(name: str, stop: Callable[[int], Json]) -> None:
    small, large = (
        fastest(3, partial(topcut, "run", random_coins(count) | {"top": 100, "protocol": name} | stop(count)))
        for count in (100_000, 1_000_000)
    )
    rounds = int(re.findall(r"pulls in (\d+) rounds", large.output)[0])
    cells = duration(large.seconds), duration(large.seconds / rounds), f"{large.peak_bytes // 10**6} bytes"
    row(f"`{name}`, 1,000,000 arms", *cells, f"{large.seconds / small.seconds:.1f}")


def scale() -> None:
    heading("scale", "time", "a round", "memory for an arm", "times the cost of 100,000")
    for race in "adaptive_race", "race":
        grow(race, lambda _: {"confidence": 0.95, "tolerance": 0.01})
    grow("focus", lambda count: {"budget": 200 * count})
    many = random_coins(1000) | {"top": 10, "budget": 10**9, "rounds": 50, "agents": 10_000}
    result = topcut("run", many, "--json").result
    row("10,000 agents", duration(result["seconds"]), duration(result["seconds"] / result["rounds"]), "", "")


def cluster() -> None:
    heading("cluster on loopback", "figure")
    sleepy = program({"server": "topcut-bench serve 10"}, 200, 40_000) | {"agents": 4096, "rounds": 5}
    busy = on_cluster("run", sleepy, 8, 8, "--json").result["utilization"]
    row("8 workers with 8 slots, pulls of 10 ms: slots busy", f"{busy:.1%}")
    empty = random_coins(4) | {"top": 1, "budget": 8000, "agents": 1024}
    short, long = (
        on_cluster("run", empty | {"rounds": count}, 2, 1, "--json").result for count in (10, 1000)
    )
    each = (long["seconds"] - short["seconds"]) / (long["rounds"] - short["rounds"])
    row("a nearly empty round of 1,024 remote agents", duration(each))
