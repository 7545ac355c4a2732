"""`adaptive_race` and `item_race` beside the older races: pulls, error rates and their own CPU time."""

import os
import random
from collections.abc import Callable, Iterator

from harness import Json, duration, heading, row, topcut
from instances import random_answers, random_coins, wide_table

Table = list[list[float]]
"""A row of values for each arm."""


def study(scenario: Json, trials: int) -> Json:
    whole = {"goal": "maximize", "confidence": 0.95, "agents": 1, **scenario, "study": {"trials": trials}}
    cell: Json = topcut("study", whole, "--json").result["cells"][0]
    return cell


def normal_arms(means: list[float], deviation: Callable[[], float] = lambda: 1) -> Json:
    return {"arms": [{"mean": mean, "sd": deviation()} for mean in means], "pull": "normal", "tolerance": 0.1}


def coins(means: list[float], tolerance: float) -> Json:
    return {"arms": [{"mean": mean} for mean in means], "pull": "bernoulli", "tolerance": tolerance}


def tolerance_problems() -> Iterator[tuple[str, int, Json]]:
    yield "10 normal arms, one ahead by the tolerance", 1, normal_arms([0.1] + [0] * 9)
    yield "10 equal normal arms", 1, normal_arms([0] * 10)
    yield "10 normal arms, a tolerance apart", 1, normal_arms([0.1 * i for i in range(10)])
    yield "100 normal arms, one ahead by the tolerance", 1, normal_arms([0.1] + [0] * 99)
    for count, top in (100, 1), (100, 10), (1000, 10):
        means = [random.gauss(0, 0.5) for _ in range(count)]
        yield f"{count:,} random normal arms", top, normal_arms(means, lambda: random.uniform(0.5, 2))
    yield "20 coins from 0.5 to 0.7, tolerance 0.02", 3, coins([0.5 + i / 95 for i in range(20)], 0.02)
    yield "50 coins from 0.03 to 0.05, tolerance 0.004", 5, coins([0.03 + i / 2450 for i in range(50)], 0.004)


def adaptive_costs() -> None:
    heading("arms", "top", "`adaptive_race`", "rounds", "`race`", "wrong")
    for name, top, problem in tolerance_problems():
        new, old = (
            study(problem | {"top": top, "protocol": rule}, 100) for rule in ("adaptive_race", "race")
        )
        pulls = [f"{cell['mean_pulls']:,.0f}" for cell in (new, old)]
        row(name, top, pulls[0], f"{new['mean_rounds']:.0f}", pulls[1], new["errors"])


def adaptive_errors(trials: int = 1000) -> None:
    heading("`rewards`", "2 arms, confidence 0.95", "10 arms, 0.95", "2 arms, 0.7", "10 arms, 0.7")
    models: dict[str, Json] = {
        "`binary`": {"pull": "bernoulli"},
        "range": {"pull": "bernoulli", "rewards": {"min": 0, "max": 1}},
        "`normal`": {"pull": "normal"},
    }
    for name, model in models.items():
        rates = []
        for confidence, count in (0.95, 2), (0.95, 10), (0.7, 2), (0.7, 10):
            arms = {"family": "two_level", "count": count, "low": 0.5, "gap": 0.101, "sd": 0.5}
            problem = {"top": 1, "tolerance": 0.1, "confidence": confidence, "arms": arms}
            rates.append(study(problem | model | {"protocol": "adaptive_race"}, trials)["error_rate"])
        row(name, *(f"{rate:.2%}" for rate in rates))


def adaptive_scale() -> None:
    heading("`adaptive_race` on random coins", "rounds", "CPU for a round, with the start and the pulls")
    for count, top in (10**6, 100), (10**4, 5000), (10**5, 50_000):
        problem = {"top": top, "confidence": 0.95, "tolerance": 0.02, "protocol": "adaptive_race"}
        timing = topcut("run", random_coins(count) | problem, "--json", "--no-store", "--jobs", 1)
        rounds = timing.result["rounds"]
        row(f"top {top:,} of {count:,}", rounds, duration(timing.cpu_seconds / rounds))


def marks(chance: float, items: int) -> list[float]:
    return [float(random.random() < chance) for _ in range(items)]


def near_copies(arms: int, items: int, loss: float) -> Table:
    """Each rival is the best arm less about this share of its successes."""
    best = marks(0.7, items)
    return [best] + [
        [x * y for x, y in zip(best, marks(1 - loss, items), strict=True)] for _ in range(arms - 1)
    ]


def graded(arms: int, items: int) -> Table:
    """An arm solves an item if its skill, plus noise, is above the item's difficulty."""
    difficulties = [random.gauss(0, 2) for _ in range(items)]
    skills = [random.gauss(0, 0.7) for _ in range(arms)]
    return [[float(random.gauss(skill, 1) > hard) for hard in difficulties] for skill in skills]


def smooth(arms: int, items: int) -> Table:
    """Each value is an item's effect, plus an arm's, plus a little noise."""
    effects = [0.7 * random.random() for _ in range(items)]
    skills = [0.2 * random.random() for _ in range(arms)]
    return [[skill + effect + 0.1 * random.random() for effect in effects] for skill in skills]


def on_table(name: str, table: Table) -> Json:
    items = ([f"{value:.4f}" for value in values] for values in zip(*table, strict=True))
    source = wide_table(f"{name}.csv", len(table), items)
    return source | {"claim": "items", "rewards": {"min": 0, "max": 1}, "tolerance": 0.01}


def item_tables() -> Iterator[tuple[str, int, Table]]:
    for arms, items, top in (
        (100, 500, 1),
        (100, 500, 5),
        (24, 800, 1),
        (24, 800, 3),
        (14, 700, 3),
        (12, 1700, 1),
    ):
        yield "skill against difficulty", top, graded(arms, items)
    yield "independent coins", 3, [marks(0.7 - i / 100, 1000) for i in range(30)]
    yield "smooth scores", 1, smooth(24, 1200)
    yield "one arm far ahead", 1, [marks(0.4 if i else 0.9, 2400) for i in range(16)]
    for arms, items, loss in (
        (8, 750, 0.02),
        (12, 1600, 0.08),
        (12, 1500, 0.2),
        (20, 1000, 0.08),
        (20, 4000, 0.04),
    ):
        yield f"near-copies, {loss:.0%} worse", 1, near_copies(arms, items, loss)
    for items in 650, 800, 1600:
        yield (
            "two near-copies, the rest poor",
            1,
            near_copies(2, items, 0.04) + [marks(0.2, items) for _ in range(14)],
        )


def compare_on_items(name: str, problem: Json, cells: int, trials: int) -> None:
    new, old = (study(problem | {"protocol": rule}, trials) for rule in ("item_race", "paired_race"))
    shares = [f"{cell['mean_pulls'] / cells:.1%}" for cell in (new, old)]
    row(name, problem["top"], *shares, f"{new['mean_pulls'] / old['mean_pulls']:.2f}", new["errors"])


def item_costs(trials: int = 40) -> None:
    """The variable TABLES may add the paths of `arm,item,value` files, with values in [0, 1]."""
    heading("table", "top", "`item_race`", "`paired_race`", "ratio", "wrong")
    for number, (name, top, table) in enumerate(item_tables()):
        arms, items = len(table), len(table[0])
        problem = on_table(f"items{number}", table) | {"top": top}
        compare_on_items(f"{name}, {arms} × {items:,}", problem, arms * items, trials)
    for path in filter(None, os.environ.get("TABLES", "").split(os.pathsep)):
        with open(path) as lines:
            cells = sum(1 for _ in lines) - 1
        for top in 1, 5:
            problem = {
                "pull": {"replay": path},
                "rewards": {"min": 0, "max": 1},
                "tolerance": 0.01,
                "top": top,
            }
            compare_on_items(path, problem | {"claim": "items"}, cells, 200)


def solving(count: int, items: int = 500) -> list[float]:
    return random.sample([1.0] * count + [0.0] * (items - count), items)


def item_errors(trials: int = 400) -> None:
    specialist = [solving(196, 440) + [1.0] * 60] + [solving(250, 440) + [0.0] * 60 for _ in range(19)]
    ties = [
        ("2 arms, one item apart, no tolerance", 1, 0, [solving(251), solving(250)]),
        ("10 arms, one ahead by 6 items", 1, 0.01, [solving(250 if i else 256) for i in range(10)]),
        ("10 arms, five ahead by 6 items", 5, 0.01, [solving(256 if i < 5 else 250) for i in range(10)]),
        ("20 arms, one ahead by 6 that alone solves 60", 1, 0.01, specialist),
    ]
    heading("table of 500 items", "top", "wrong at confidence 0.95", "at 0.7")
    for number, (name, top, tolerance, table) in enumerate(ties):
        problem = on_table(f"ties{number}", table) | {"top": top, "tolerance": tolerance}
        problem["protocol"] = {"name": "item_race", "pilot": False}
        cells = [study(problem | {"confidence": confidence}, trials) for confidence in (0.95, 0.7)]
        row(name, top, *(f"{cell['error_rate']:.1%}" for cell in cells))


def item_scale() -> None:
    heading("`item_race` on 1,000 arms and 2,000 items", "pulls", "CPU, with reading the table", "memory")
    for top in 1, 10:
        problem = {"top": top, "confidence": 0.95, "tolerance": 0.01, "claim": "items", "rewards": "binary"}
        scenario = random_answers(1000, 2000) | problem | {"goal": "maximize", "protocol": "item_race"}
        timing = topcut("run", scenario, "--json", "--no-store", "--jobs", 1)
        memory = f"{timing.peak_bytes / 1e6:.0f} MB"
        row(f"top {top}", f"{timing.result['pulls']:,}", duration(timing.cpu_seconds), memory)


def adaptive_race() -> None:
    adaptive_costs()
    adaptive_errors()
    adaptive_scale()


def item_race() -> None:
    item_costs()
    item_errors()
    item_scale()
