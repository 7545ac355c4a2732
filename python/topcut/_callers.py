"""Where the user's function is called: on the calling thread, on threads, on a loop or by an executor."""

import itertools
import threading
from collections import deque
from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from . import _native
from ._replies import Function, Pulls, Reply, background_loop, call, call_async

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from concurrent.futures import Executor, Future


class Call:
    """A request that is being answered."""

    def __init__(self, request: _native.PullRequest, pulls: list[_native.Pull]) -> None:
        self.request = request
        self.pulls = pulls
        self.reply = Reply()
        self.future: Future[Any] | None = None


class Caller:
    """Answers the requests of one run. The library has at most `jobs` of them open at a time."""

    def __init__(
        self,
        function: Function,
        batched: bool,
        jobs: int,
        executor: "Executor | None",
        loop: "AbstractEventLoop | None",
    ) -> None:
        self._function = function
        self._batched = batched
        self._jobs = jobs
        self._executor = executor
        self._loop = loop
        self._open: set[Call] = set()
        self._threads = 0
        self._queue: SimpleQueue[Call | None] = SimpleQueue()
        self._numbers = itertools.count()
        # The exception that ends a run is among the last, as each slot stops soon after it.
        self._exceptions: deque[tuple[int, Exception]] = deque(maxlen=4 * jobs)
        self.interruption: BaseException | None = None
        """What ends the run at once, as SystemExit does, whatever `retries` and `on_failure` are."""

        self._begin: Callable[[Call], None] = self._answer if jobs == 1 else self._pass_to_thread
        if executor:
            self._begin = self._pass_to_executor
            # A pool forks at its first task. Its processes must not inherit the open run file.
            executor.submit(int)
        elif is_async(function):
            self._begin = self._pass_to_loop

    def begin(self, request: _native.PullRequest, factory: _native.PullFactory) -> None:
        pulls = request.pulls(factory)
        if self._batched:
            pulls = Pulls(pulls)
            pulls._packed = request.packed()
        open_call = Call(request, pulls)
        self._open.add(open_call)
        self._begin(open_call)

    def exception(self, number: int | None) -> Exception | None:
        """The function's exception of this number, or with None its latest."""
        return next((kept for own, kept in reversed(self._exceptions.copy()) if number in (own, None)), None)

    def close(self) -> None:
        """Hands in what the open calls have finished. One that cannot be cancelled is left to end alone."""
        for open_call in self._open.copy():
            open_call.request.answer(open_call.reply.values[:], open_call.reply.records, None)
            if not self._batched and not self._executor:
                open_call.pulls.clear()
            if open_call.future:
                open_call.future.cancel()
        for _ in range(self._threads):
            self._queue.put(None)

    def _finish(self, open_call: Call, exception: BaseException | None = None) -> None:
        failure = None
        if isinstance(exception, Exception):
            import traceback

            text = traceback.format_exception_only(type(exception), exception)[0].strip()
            failure = (next(self._numbers), text.encode(errors="backslashreplace").decode())
            self._exceptions.append((failure[0], exception))
        elif exception is not None:
            self.interruption = self.interruption or exception
            return
        open_call.request.answer(open_call.reply.values, open_call.reply.records, failure)
        self._open.discard(open_call)

    def _answer(self, open_call: Call) -> None:
        try:
            call(self._function, open_call.pulls, open_call.reply, self._loop)
        except BaseException as exception:
            self._finish(open_call, exception)
        else:
            self._finish(open_call)

    def _pass_to_thread(self, open_call: Call) -> None:
        """The threads are daemons. Those of a ThreadPoolExecutor would hold up the exit after Ctrl-C."""
        self._queue.put(open_call)
        if self._threads < min(self._jobs, len(self._open)):
            self._threads += 1
            threading.Thread(
                target=copy_context().run, args=[self._serve], name="topcut", daemon=True
            ).start()

    def _serve(self) -> None:
        while open_call := self._queue.get():
            self._answer(open_call)

    def _pass_to_loop(self, open_call: Call) -> None:
        import asyncio

        loop = self._loop or background_loop()
        open_call.future = asyncio.run_coroutine_threadsafe(self._answer_async(open_call), loop)

    async def _answer_async(self, open_call: Call) -> None:
        try:
            await call_async(self._function, open_call.pulls, open_call.reply)
        except BaseException as exception:
            self._finish(open_call, exception)
        else:
            self._finish(open_call)

    def _pass_to_executor(self, open_call: Call) -> None:
        assert self._executor
        open_call.future = self._executor.submit(call, self._function, open_call.pulls, Reply())
        open_call.future.add_done_callback(partial(self._take_from_executor, open_call))

    def _take_from_executor(self, open_call: Call, future: "Future[Reply]") -> None:
        try:
            open_call.reply = future.result()
        except BaseException as exception:
            self._finish(open_call, exception)
        else:
            self._finish(open_call)


def is_async(function: Function) -> bool:
    from inspect import iscoroutinefunction

    return iscoroutinefunction(function) or iscoroutinefunction(type(function).__call__)
