"""Finds the best m of n noisy candidates with few measurements, and says how sure it is.

A candidate is an *arm*, and one measurement of it is a *pull*. `run` calls your function for the pulls that
it needs, `analyze` judges results that exist, and `ManualRun` leaves the measuring to you.
"""

from . import _native
from ._analysis import Analysis, analyze
from ._errors import Error, RunError
from ._manual import ManualRun, Request
from ._native import Pull
from ._progress import Progress
from ._replies import Pulls
from ._result import Result, show
from ._runs import resume, run, run_async, run_scenario

__version__ = _native.version

__all__ = [
    "Analysis",
    "Error",
    "ManualRun",
    "Progress",
    "Pull",
    "Pulls",
    "Request",
    "Result",
    "RunError",
    "analyze",
    "resume",
    "run",
    "run_async",
    "run_scenario",
    "show",
]
