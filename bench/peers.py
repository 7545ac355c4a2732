"""The pulls that topcut needs: beside irace and Optuna, and on instances that others were measured on."""

import os
from pathlib import Path
from statistics import mean

from harness import duration, heading, row, timed, topcut
from instances import GK4, listed, random_answers, read_columns

TABLES = 20
PEER_TRIALS = 25
TOPCUT_TRIALS = 200
TOLERANCE = 0.01
BENCH = Path(__file__).parent


def peer_row(name: str, command: list[object], tables: list[str]) -> None:
    """The command prints a line for each trial: the winner, its evaluations, and its CPU seconds."""
    trials = []
    for table in tables:
        means = [mean(column) for column in read_columns(table)]
        for line in timed([*command, PEER_TRIALS, table]).output.splitlines():
            if not line.startswith("#"):
                winner, used, seconds = line.split()
                is_wrong = means[int(winner)] < max(means) - TOLERANCE - 1e-9
                trials.append((is_wrong, int(used), float(seconds)))
    wrong, counts, times = zip(*trials, strict=True)
    errors = f"{mean(wrong):.1%} of {len(wrong):,}"
    row(name, f"{mean(counts):,.0f}", "", errors, duration(sum(times) / sum(counts)))


def topcut_row(name: str, keys: dict[str, object], tables: list[str]) -> None:
    question = {"top": 1, "goal": "maximize", "tolerance": TOLERANCE, "rewards": "binary", "agents": 1}
    timings = [
        topcut(
            "study",
            question | keys | {"pull": {"replay": table, "layout": "wide"}},
            "--trials",
            TOPCUT_TRIALS,
            "--json",
        )
        for table in tables
    ]
    cells = [timing.result["cells"][0] for timing in timings]
    pulls, rounds, errors = (
        mean(cell[key] for cell in cells) for key in ("mean_pulls", "mean_rounds", "error_rate")
    )
    each = mean(timing.cpu_seconds for timing in timings) / TOPCUT_TRIALS / pulls
    row(name, f"{pulls:,.0f}", f"{rounds:.0f}", f"{errors:.1%} of {TOPCUT_TRIALS * TABLES:,}", duration(each))


def evaluation_sets() -> None:
    """An error rate means little on one table, so each tool plays many."""
    tables = [
        str(Path(random_answers(30, 300)["pull"]["replay"]).rename(f"set{number}.csv"))
        for number in range(TABLES)
    ]
    heading("30 arms, 300 items", "evaluations", "rounds", "wrong", "CPU for an evaluation")
    for confidence in 0.95, 0.7:
        keys: dict[str, object] = {"confidence": confidence, "protocol": "item_race"}
        topcut_row(f"`item_race`, confidence {confidence}", keys, tables)
    for budget in 700, 1000, 1400, 2000, 2800:
        topcut_row("`paired_focus`", {"budget": budget}, tables)
    peer_row("Optuna", [os.environ["BENCH_PYTHON"], BENCH / "wilcoxon.py"], tables)
    peer_row("irace", ["Rscript", BENCH / "irace.R"], tables)


def certificates() -> None:
    heading("coins", "top", "mean pulls of `race`", "rounds", "wrong")
    for name, top, arms in (
        ("gk4", 1, listed(GK4)),
        ("`two_level`, 100", 10, {"family": "two_level", "count": 100}),
        ("`linear`, 1,000", 50, {"family": "linear", "count": 1000}),
        ("`polynomial`, 10,000", 10, {"family": "polynomial", "count": 10_000}),
    ):
        scenario = {
            "top": top,
            "arms": arms,
            "pull": "bernoulli",
            "confidence": 0.95,
            "agents": 16,
            "seed": 1,
        }
        cell = topcut("study", scenario, "--trials", 500, "--json").result["cells"][0]
        row(name, top, f"{cell['mean_pulls']:,.0f}", f"{cell['mean_rounds']:.0f}", f"{cell['errors']} of 500")
