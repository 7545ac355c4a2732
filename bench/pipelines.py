"""Choosing among scikit-learn pipelines: topcut beside HalvingGridSearchCV and Optuna's Wilcoxon pruner.

The benchmark runs this with the Python that has the wheel. Each trial makes up a data set. The truth is the
mean accuracy over all of its folds, which the full grid gives.
"""

import random
import time
import warnings
from collections.abc import Callable
from statistics import mean
from typing import Any

import topcut
from harness import duration, heading, row
from sklearn import (  # type: ignore[import]
    base,
    datasets,
    linear_model,
    model_selection,
    neighbors,
    pipeline,
    preprocessing,
    svm,
    tree,
)
from sklearn.experimental import enable_halving_search_cv  # type: ignore[import]  # noqa: F401
from wilcoxon import find_best

TRIALS = 12
FOLDS = 50
TOLERANCE = 0.005
MODELS = [
    *(svm.SVC(C=c, gamma=gamma) for c in (0.1, 1, 10) for gamma in (0.003, 0.03, 0.3)),
    *(neighbors.KNeighborsClassifier(count) for count in (1, 5, 15, 45)),
    *(tree.DecisionTreeClassifier(max_depth=depth, random_state=0) for depth in (2, 4, 8, None)),
    *(linear_model.LogisticRegression(C=c) for c in (0.001, 0.03, 1)),
]


def scaled(model: Any) -> Any:
    return pipeline.Pipeline([("scale", preprocessing.StandardScaler()), ("model", base.clone(model))])


class Contest:
    """Each way of choosing gives the index of a model."""

    def __init__(self) -> None:
        self.x, self.y = datasets.make_classification(600, n_informative=random.randint(3, 12), flip_y=0.05)
        splits = model_selection.RepeatedStratifiedKFold(n_splits=5, n_repeats=FOLDS // 5)
        self.folds = list(splits.split(self.x, self.y))
        self.truth: list[float] = []

    def accuracy(self, model: int, fold: int) -> float:
        train, test = self.folds[fold]
        fitted = scaled(MODELS[model]).fit(self.x[train], self.y[train])
        return float(fitted.score(self.x[test], self.y[test]))

    def full_grid(self) -> int:
        self.truth = [
            mean(self.accuracy(model, fold) for fold in range(FOLDS)) for model in range(len(MODELS))
        ]
        return self.truth.index(max(self.truth))

    def with_topcut(self, **keys: Any) -> int:
        def score(pull: topcut.Pull) -> float:
            return self.accuracy(pull.arm, pull.item)

        return int(topcut.run(score, len(MODELS), FOLDS, top=1, progress=False, **keys).answer[0])

    def with_halving(self) -> int:
        search = model_selection.HalvingGridSearchCV(scaled(MODELS[0]), {"model": MODELS}, refit=False)
        return MODELS.index(search.fit(self.x, self.y).best_params_["model"])

    def with_optuna(self) -> int:
        return find_best(self.accuracy, len(MODELS), FOLDS, items_between_tests=5)[0]


def main() -> None:
    warnings.simplefilter("ignore")
    ways: dict[str, Callable[[Contest], int]] = {
        "the full grid": Contest.full_grid,
        "topcut, `budget=100`": lambda contest: contest.with_topcut(budget=100, claim="items"),
        "topcut, `confidence=0.95`": lambda contest: contest.with_topcut(
            confidence=0.95, tolerance=TOLERANCE, rewards=(0, 1), claim="items"
        ),
        "`HalvingGridSearchCV`": Contest.with_halving,
        "Optuna": Contest.with_optuna,
    }
    contests = [Contest() for _ in range(TRIALS)]
    heading(f"{len(MODELS)} pipelines, {FOLDS} folds", "time", "best found", f"within {TOLERANCE} of it")
    for name, choose in ways.items():
        start = time.perf_counter()
        chosen = [choose(contest) for contest in contests]
        seconds = (time.perf_counter() - start) / TRIALS
        gaps = [max(each.truth) - each.truth[model] for each, model in zip(contests, chosen, strict=True)]
        found = (f"{sum(gap <= most for gap in gaps)} of {TRIALS}" for most in (0, TOLERANCE))
        row(name, duration(seconds), *found)


if __name__ == "__main__":
    main()
