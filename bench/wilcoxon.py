"""Optuna's Wilcoxon pruner on a wide table of scores. It prints the same lines as irace.R.

usage: python wilcoxon.py TRIALS TABLE.csv
"""

import random
import sys
import time
import warnings
from collections.abc import Callable
from statistics import fmean

import optuna  # type: ignore[import]
from instances import read_columns


def find_best(
    score: Callable[[int, int], float], arms: int, items: int, items_between_tests: int = 8
) -> tuple[int, int]:
    """The arm that Optuna picks, and the evaluations that it used."""
    warnings.simplefilter("ignore")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(direction="maximize", pruner=optuna.pruners.WilcoxonPruner())
    order = random.sample(range(arms), arms)
    used = 0
    for arm in order:
        trial = study.ask()
        values = []
        for item in random.sample(range(items), items):
            used += 1
            values.append(score(arm, item))
            trial.report(values[-1], item)
            if len(values) % items_between_tests == 0 and trial.should_prune():
                study.tell(trial, state=optuna.trial.TrialState.PRUNED)
                break
        else:
            study.tell(trial, fmean(values))
    return order[study.best_trial.number], used


def main(trials: str, path: str) -> None:
    columns = read_columns(path)
    for _ in range(int(trials)):
        start = time.process_time()
        best, used = find_best(lambda arm, item: columns[arm][item], len(columns), len(columns[0]))
        print(best, used, time.process_time() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
