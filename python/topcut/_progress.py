"""What the user sees while a run goes on."""

import math
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from . import _native

FIRST_LINE_SECONDS = 1.0
LOG_LINE_SECONDS = 30.0


class Progress(NamedTuple):
    """How far a run has come."""

    rounds: int
    """Those that have ended."""
    open: int
    """The undecided arms."""
    pulls: int
    seconds: float
    cost: float | None

    def __str__(self) -> str:
        cost = "" if self.cost is None else f", cost {self.cost:.4g}"
        spent = f"{self.pulls:,} pulls{cost}, {self.seconds:.0f} s"
        return f"round {self.rounds + 1}, {self.open:,} arms open, {spent}"


ProgressChoice = bool | Callable[[Progress], object]


class Display:
    """Rewrites one line in a terminal or a notebook, and adds a line now and then to a log."""

    def __init__(self, choice: ProgressChoice) -> None:
        self._choice = choice
        self._rewrites = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._interval = 0.2 if self._rewrites or callable(choice) else LOG_LINE_SECONDS
        self._due = time.monotonic() + (
            self._interval if callable(choice) else max(self._interval, FIRST_LINE_SECONDS)
        )
        if not choice:
            self._due = math.inf
        self._width = 0

    def say(self, sentences: list[str]) -> None:
        if sentences and self._choice is True:
            self.clear()
            print(*sentences, sep="\n", file=sys.stderr, flush=True)

    def update(self, run: _native.Run) -> None:
        self.say(run.notices())
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + self._interval
        now = Progress(*run.progress())
        if callable(self._choice):
            self._choice(now)
        elif self._rewrites:
            print("\r" + str(now).ljust(self._width), end="", file=sys.stderr, flush=True)
            self._width = len(str(now))
        else:
            print(now, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0
