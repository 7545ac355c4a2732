"""Starts and resumes runs, and waits for them."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._callers import Caller
from ._errors import Error, RunError
from ._keys import FilePath, flags
from ._progress import Display, ProgressChoice
from ._replies import Function
from ._result import Result
from ._rows import Rows, pull_factory, stored_rows
from ._scenario import Scenario

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from concurrent.futures import Executor

POLL_SECONDS = 0.05
"""How long the calling thread waits in the library before it lets Python handle signals."""


class Runner:
    """One run, with the arguments that say how to call the function and what to show."""

    def __init__(
        self,
        function: Function | None,
        *,
        jobs: int | None = None,
        batched: bool = False,
        executor: "Executor | None" = None,
        progress: ProgressChoice = True,
        loop: "AbstractEventLoop | None" = None,
    ) -> None:
        if function is not None and not callable(function):
            raise Error(f"`function` is {function!r:.100}. Give a function that takes a pull.")
        if function is None and (batched or executor):
            raise Error("`batched` and `executor` say how to call a function. Give one, or remove them.")
        if jobs is not None and (not hasattr(jobs, "__index__") or not 0 < jobs < 2**31):
            raise Error(f"`jobs` is {jobs!r}. Choose how many pulls may go on at once, such as 8.")
        if executor and not jobs:
            jobs = getattr(executor, "_max_workers", None) or os.cpu_count()
        self._function = function
        self._jobs = jobs
        self._display = Display(progress)
        self.caller = None if function is None else Caller(function, batched, jobs or 1, executor, loop)

    def start(self, file: FilePath, store: FilePath | None, keys: dict[str, Any]) -> Result:
        policy = (
            {} if self._function is None else {key: keys.pop(key, None) for key in ("retries", "on_failure")}
        )
        if self._function is not None and "timeout" in keys:
            raise Error(
                "A call cannot be ended from outside, so a function has no `timeout`. Set one within it."
            )
        scenario = Scenario(file, keys, store, own_objects=self._function is not None)
        self._check_source(scenario.native)
        if self._function is not None:
            scenario.native.use_function(name_of(self._function), flags(policy))
        self._display.say(scenario.native.tables_read)
        begin = partial(_native.Run.start, scenario.native, self._jobs)
        return self._play(begin, scenario.rows("arm"), scenario.rows("item") if self.caller else None, store)

    def resume(
        self, file: FilePath, arms: Any, items: Any, folder: FilePath | None, changes: dict[str, Any]
    ) -> Result:
        stored = _native.Scenario.stored(os.fsencode(file))
        calls = self._function is not None
        if calls:
            self._check_source(stored)
        arm_rows = stored_rows(stored.arms, arms, "arm", needed=calls)
        item_rows = stored_rows(stored.items, items, "item", needed=calls)
        path = None if folder is None else os.fsencode(os.path.abspath(folder))
        begin = partial(_native.Run.resume, os.fsencode(file), flags(changes), path, calls, self._jobs)
        return self._play(begin, arm_rows, item_rows, file)

    def _check_source(self, scenario: _native.Scenario) -> None:
        if self._function is None and scenario.takes_function:
            raise Error("Nothing here can make the pulls. Give a function, or a scenario with a `pull`.")
        if self._function is not None and not scenario.takes_function:
            raise Error("This run has a `pull` of its own, so it cannot take a function. Remove one of them.")

    def _play(
        self, begin: Callable[[], _native.Run], arms: Rows | None, items: Rows | None, file: FilePath | None
    ) -> Result:
        labels = arms.labels if arms else []
        factory = pull_factory(arms, items)
        run = begin()
        try:
            with self._ending(run):
                self._serve(run, factory)
        except BaseException as interruption:
            with suppress(Error):
                interruption.add_note(f"topcut: the run stood so:\n{Result(run.result(), labels)}")
            note_file(interruption, file)
            raise
        try:
            return Result(run.result(), labels)
        except RunError as failure:
            number = failure._exception_number
            cause = self.caller.exception(number) if self.caller else None
            raised = cause if cause is not None and number is not None else failure
            if raised is failure and cause is not None and type(cause).__name__ in str(failure):
                failure.__cause__ = cause
        note_file(raised, file)
        raise raised

    def _serve(self, run: _native.Run, factory: _native.PullFactory) -> None:
        while (requests := run.take(POLL_SECONDS)) is not None:
            if self.caller:
                for request in requests:
                    self.caller.begin(request, factory)
                if self.caller.interruption:
                    raise self.caller.interruption
            self._display.update(run)

    @contextmanager
    def _ending(self, run: _native.Run) -> Iterator[None]:
        """The run must know that it is stopped before it gets the replies that were cut short."""
        try:
            yield
        finally:
            try:
                run.stop()
                if self.caller:
                    self.caller.close()
            finally:
                run.abandon()
            self._display.clear()
            self._display.say(run.notices())


def name_of(function: Any) -> str:
    """Without the module, which is `__main__` in a script and not in an import of it."""
    while isinstance(function, partial):
        function = function.func
    return str(getattr(function, "__name__", type(function).__name__))


def note_file(exception: BaseException, file: FilePath | None) -> None:
    if file and os.path.exists(file):
        exception.add_note(
            f"topcut: the finished pulls are stored. topcut.resume({os.fspath(file)!r}, ...) goes on."
        )


def run(
    function: Function,
    arms: Any,
    items: Any = None,
    *,
    jobs: int | None = None,
    batched: bool = False,
    executor: "Executor | None" = None,
    store: FilePath | None = None,
    progress: ProgressChoice = True,
    **keys: Any,
) -> Result:
    """Finds the best arms, with as few calls of `function` as it can.

    >>> def toss(pull):
    ...     return pull.seed % 10 < pull.arm
    >>> run(toss, [2, 5, 8], top=1, confidence=0.95, rewards="binary", seed=1).answer
    [8]

    Args:
        function: Gets a `Pull`, and returns a number, a bool, or a dict with `value`, `cost` and any extras.
            It may be async.
        arms: The candidates: a list, a dict, a DataFrame, a count, or the path of a CSV or JSON file.
        items: What the arms are scored on, if that is a finite set. It takes the same forms.
        jobs: How many calls go on at once. The default is 1, on the calling thread, or the executor's size.
        batched: The function gets a list of pulls, and returns a sequence or an array of their values.
        executor: A `concurrent.futures` executor that makes the calls, such as a process pool.
        store: A run file to create. It keeps every finished pull, for `resume` and `reuse`.
        progress: False shows nothing, and a function gets each `Progress`.
        **keys: The keys of a scenario. Give `top`, `select` or `correlated`, and a `confidence` or a limit:
            `budget`, `max_cost` or `deadline`. A confidence needs `rewards`: "binary", (low, high) or
            "normal". Others are `goal` ("maximize" or "minimize"), `tolerance`, `seed`, `claim`, `reuse`,
            `retries` and `on_failure`.

    Raises:
        Error: For bad input. An exception of the function's comes out as itself.
    """
    runner = Runner(function, jobs=jobs, batched=batched, executor=executor, progress=progress)
    return runner.start("", store, {"arms": arms, "items": items, **keys})


async def run_async(
    function: Function,
    arms: Any,
    items: Any = None,
    *,
    jobs: int | None = None,
    batched: bool = False,
    store: FilePath | None = None,
    progress: ProgressChoice = True,
    **keys: Any,
) -> Result:
    """Like `run`, but an async function runs on the caller's event loop. Cancelling it stops the run."""
    import asyncio

    runner = Runner(function, jobs=jobs, batched=batched, progress=progress, loop=asyncio.get_running_loop())
    playing = asyncio.create_task(
        asyncio.to_thread(runner.start, "", store, {"arms": arms, "items": items, **keys})
    )
    try:
        return await asyncio.shield(playing)
    except asyncio.CancelledError:
        if runner.caller:
            runner.caller.interruption = asyncio.CancelledError()
        await asyncio.gather(playing, return_exceptions=True)
        raise


def run_scenario(
    path: FilePath,
    function: Function | None = None,
    *,
    jobs: int | None = None,
    batched: bool = False,
    executor: "Executor | None" = None,
    store: FilePath | None = None,
    progress: ProgressChoice = True,
    **keys: Any,
) -> Result:
    """Runs a YAML scenario. `keys` override the file's, as flags do.

    A scenario without `pull` takes a `function`. Its arms and items reach that as dicts of their fields, or
    as their names if they have none. The other arguments are those of `run`.
    """
    runner = Runner(function, jobs=jobs, batched=batched, executor=executor, progress=progress)
    return runner.start(path, store, keys)


def resume(
    path: FilePath,
    function: Function | None = None,
    arms: Any = None,
    items: Any = None,
    *,
    budget: int | None = None,
    max_cost: float | None = None,
    deadline: Any = None,
    retries: int | None = None,
    on_failure: float | None = None,
    timeout: Any = None,
    folder: FilePath | None = None,
    jobs: int | None = None,
    batched: bool = False,
    executor: "Executor | None" = None,
    progress: ProgressChoice = True,
) -> Result:
    """Continues a stored run, and makes no stored pull again.

    A run of a function needs it again. The file holds arms and items that are plain data: strings, numbers,
    lists and dicts. Give other ones again. `budget`, `max_cost` and `deadline` may go up. `timeout` and
    `folder` are for commands and servers. The other arguments are those of `run`.
    """
    limits = {"budget": budget, "max_cost": max_cost, "deadline": deadline}
    policy = {"retries": retries, "on_failure": on_failure, "timeout": timeout}
    runner = Runner(function, jobs=jobs, batched=batched, executor=executor, progress=progress)
    return runner.resume(path, arms, items, folder, limits | policy)
