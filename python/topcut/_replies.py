"""Calls the user's function for some pulls, and gathers what it returns. It also runs in other processes."""

import json
import math
import os
import threading
from array import array
from collections.abc import Awaitable, Callable, Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._errors import Error
from ._keys import plain
from ._native import Pull

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Function = Callable[[Any], Any]
NUMBERS = frozenset({float, int, bool})


class Pulls(list[Pull]):
    """The list of pulls that a batched function gets. Its properties, for vectorised code, need numpy."""

    __module__ = "topcut"
    _packed = b""

    def _column(self, position: int) -> Any:
        return import_module("numpy").frombuffer(self._packed, dtype="int64")[position::3]

    @property
    def arm_indices(self) -> Any:
        """Each pull's `arm_index`, as an array."""
        return self._column(0)

    @property
    def seeds(self) -> Any:
        """Each pull's `seed`, as an array."""
        return self._column(1)

    @property
    def item_indices(self) -> Any:
        """Each pull's `item_index`, as an array."""
        return self._column(2)


def number(value: Any, what: str) -> float:
    """Unlike `float`, it takes no text."""
    try:
        return float(array("d", [value])[0])
    except (TypeError, OverflowError):
        raise Error(f"{what} is {value!r:.100}. Give a number.") from None


class Reply:
    """The values of the first pulls of a request, with the costs and extras of those that gave a record."""

    def __init__(self) -> None:
        self.values = array("d")
        self.records: list[tuple[int, float | None, str]] = []

    def add(self, returned: Any) -> None:
        if not isinstance(returned, Mapping):
            self.values.append(number(returned, "What the function returned"))
            return
        extras = dict(returned)
        if "value" not in extras:
            raise Error(f"The function returned a dict without `value`: {returned!r:.100}. Add that key.")
        value, cost = extras.pop("value"), extras.pop("cost", None)
        value = math.nan if value is None else number(value, "The record's `value`")
        cost = None if cost is None else number(cost, "The record's `cost`")
        self.records.append((len(self.values), cost, json.dumps(extras, default=plain) if extras else ""))
        self.values.append(value)

    def add_batch(self, returned: Any, count: int) -> None:
        is_array = getattr(getattr(returned, "dtype", None), "kind", None) in ("b", "i", "u", "f")
        if is_array:
            returned = import_module("numpy").asarray(returned, dtype="d")
        shape = returned.shape if is_array else (len(returned),) if hasattr(returned, "__len__") else None
        if shape != (count,) or isinstance(returned, str | bytes | Mapping):
            got = type(returned).__name__ + (f" of shape {shape}" if shape else "")
            raise Error(
                f"The function got {count} pulls, and returned {got}. Return one value for each pull."
            )
        if is_array:
            self.values.frombytes(returned.tobytes())
            return
        try:
            self.values = array("d", returned)
        except (TypeError, OverflowError):
            for each in returned:
                self.add(math.nan if each is None else each)


def note_pull(exception: Exception, pulls: list[Pull], reply: Reply) -> None:
    for pull in pulls[len(reply.values) :][:1]:
        where = f"a batch of {len(pulls)} pulls, at that" if isinstance(pulls, Pulls) else "the pull"
        item = "" if pull.item_name is None else f", item {pull.item_name}"
        exception.add_note(f"topcut: in {where} of arm {pull.arm_name}{item}, seed {pull.seed}")


@cache
def event_loop(process: int) -> "AbstractEventLoop":
    """One loop serves all runs of a process, as an async client keeps to the loop of its first connection."""
    import asyncio

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=f"topcut-loop-{process}", daemon=True).start()
    return loop


loop_lock = threading.Lock()


def background_loop() -> "AbstractEventLoop":
    with loop_lock:
        return event_loop(os.getpid())


def awaited(returned: Any, loop: "AbstractEventLoop | None") -> Any:
    """A lambda around an async function is not async itself, and returns something to wait for."""
    if not isinstance(returned, Awaitable):
        return returned
    import asyncio

    future = asyncio.run_coroutine_threadsafe(asyncio.wait_for(returned, None), loop or background_loop())
    try:
        return future.result()
    finally:
        future.cancel()


def call(
    function: Function, pulls: list[Pull], reply: Reply, loop: "AbstractEventLoop | None" = None
) -> Reply:
    try:
        if isinstance(pulls, Pulls):
            count = len(pulls)
            reply.add_batch(awaited(function(pulls), loop), count)
            return reply
        append = reply.values.append
        for pull in pulls:
            returned = function(pull)
            if type(returned) in NUMBERS or isinstance(returned, float):
                append(returned)
            else:
                reply.add(awaited(returned, loop))
    except Exception as exception:
        note_pull(exception, pulls, reply)
        raise
    return reply


async def call_async(function: Function, pulls: list[Pull], reply: Reply) -> None:
    try:
        if isinstance(pulls, Pulls):
            count = len(pulls)
            reply.add_batch(await function(pulls), count)
        else:
            for pull in pulls:
                reply.add(await function(pull))
    except Exception as exception:
        note_pull(exception, pulls, reply)
        raise
