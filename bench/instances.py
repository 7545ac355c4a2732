"""Problems to measure on. The random ones are drawn afresh in each run, so nothing can be tuned to them."""

import csv
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness import Json

GK4 = [0.5, 0.45, 0.43, 0.4]
"""Garivier and Kaufmann (2016)."""


def listed(means: list[float]) -> list[dict[str, float]]:
    return [{"mean": mean} for mean in means]


def random_coins(count: int) -> Json:
    name = f"coins{count}.csv"
    if not Path(name).exists():
        Path(name).write_text("arm,mean\n" + "".join(f"a{i},{random.random():.6f}\n" for i in range(count)))
    return {"arms": name, "pull": "bernoulli"}


def wide_table(name: str, arms: int, rows: Iterator[Iterable[str]]) -> Json:
    if not Path(name).exists():
        with open(name, "w") as table:
            print(",".join(f"a{i}" for i in range(arms)), file=table)
            table.writelines(",".join(cells) + "\n" for cells in rows)
    return {"pull": {"replay": name, "layout": "wide"}}


def read_columns(name: str) -> list[list[float]]:
    with open(name) as table:
        return [[float(cell) for cell in cells[1:]] for cells in zip(*csv.reader(table), strict=True)]


def random_table(arms: int, items: int) -> Json:
    """Each value is an arm's own effect, plus its share of the item's, plus noise."""
    effects = [(random.random(), random.random()) for _ in range(arms)]

    def scores(item: float) -> list[str]:
        return [f"{own + share * item + random.random() / 2:.4f}" for own, share in effects]

    return wide_table(f"table{arms}x{items}.csv", arms, (scores(random.random()) for _ in range(items)))


def random_answers(arms: int, items: int) -> Json:
    """An arm gets an item right if its skill, plus noise, is above the item's difficulty."""
    skills = [random.gauss(0, 0.5) for _ in range(arms)]

    def marks(difficulty: float) -> list[str]:
        return [str(int(random.gauss(skill, 1) > difficulty)) for skill in skills]

    return wide_table(f"answers{arms}x{items}.csv", arms, (marks(random.gauss(0, 1)) for _ in range(items)))


def random_correlations(count: int) -> Json:
    """One factor, with loadings that fall from 0.95 to 0.2 in random steps."""
    name = f"matrix{count}.csv"
    if not Path(name).exists():
        loadings = [0.2 + 0.75 * (i + random.uniform(1, 1.5)) ** -0.5 for i in range(count)]
        lines = [",".join(f"a{i}" for i in range(count))]
        for i, own in enumerate(loadings):
            lines.append(
                ",".join("1" if i == j else f"{own * other:.9f}" for j, other in enumerate(loadings))
            )
        Path(name).write_text("\n".join(lines) + "\n")
    return {"pull": {"correlation": name}}


def flow_line(size: int) -> Json:
    return {
        "goal": "maximize",
        "confidence": 0.95,
        "rewards": "normal",
        "arms": {"command": f"topcut-flow-line --designs {size}"},
        "pull": {"server": "topcut-flow-line"},
    }
