"""Ask and tell."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from . import _native
from ._errors import Error
from ._keys import FilePath
from ._replies import number
from ._result import Result
from ._rows import Rows, pull_factory, stored_rows
from ._scenario import Scenario


class Request(NamedTuple):
    """Something to measure. It has a pull's members, so a function written for `run` takes it too."""

    id: int
    round: int
    arm: Any
    item: Any
    seed: int
    arm_name: str
    item_name: str | None
    arm_index: int
    item_index: int
    pulls: int
    """With `totals`, how many pulls to add up. Otherwise 1."""

    def __hash__(self) -> int:
        return self.id


def measurement(request: Request | int, told: Any) -> _native.Measurement:
    parts = dict(told) if isinstance(told, Mapping) else {"value": told}
    if unknown := parts.keys() - {"value", "cost", "pulls", "sd"}:
        raise Error(
            f"`tell` takes `value`, `cost`, `pulls` and `sd`. Remove {', '.join(map(repr, unknown))}."
        )
    identifier = request.id if isinstance(request, Request) else request
    value = number(parts.get("value"), f"The value of request {identifier}")
    sd, cost = (None if parts.get(key) is None else number(parts[key], f"`{key}`") for key in ("sd", "cost"))
    try:
        return _native.Measurement(identifier, value, parts.get("pulls"), sd, cost)
    except TypeError:
        raise Error(
            f"The request {identifier!r} or its `pulls` is no count. Give what `ask` returned."
        ) from None


class ManualRun:
    """A run whose values you measure yourself, round by round.

    >>> lab = ManualRun([2, 5, 8], top=1, budget=300, rounds=2, seed=1)
    >>> while requests := lab.ask():
    ...     _ = lab.tell({request: request.seed % 10 < request.arm for request in requests})
    >>> lab.result().answer
    [8]

    It takes the arms, items and keys of `run`. With `totals`, a request is for the sum of several pulls. With
    `store` it lives in that file, which it holds until it is closed or its `with` block ends.
    """

    __module__ = "topcut"

    def __init__(
        self,
        arms: Any,
        items: Any = None,
        *,
        store: FilePath | None = None,
        totals: bool = False,
        **keys: Any,
    ) -> None:
        scenario = Scenario("", {"arms": arms, "items": items, **keys}, store, own_objects=True)
        scenario.native.use_manual(totals)
        self._attach(_native.ManualRun(scenario.native), scenario.rows("arm"), scenario.rows("item"))

    @classmethod
    def open(cls, path: FilePath, arms: Any = None, items: Any = None) -> "ManualRun":
        """Opens a stored run. Give its arms and items again unless they are plain data."""
        stored = _native.Scenario.stored(os.fsencode(path))
        arm_rows = stored_rows(stored.arms, arms, "arm", needed=True)
        item_rows = stored_rows(stored.items, items, "item", needed=True)
        opened = cls.__new__(cls)
        opened._attach(_native.ManualRun(os.fsencode(path)), arm_rows, item_rows)
        return opened

    def _attach(self, native: _native.ManualRun, arms: Rows | None, items: Rows | None) -> None:
        self._native: _native.ManualRun | None = native
        self._factory = pull_factory(arms, items)
        self._labels = arms.labels if arms else []

    def _open_run(self) -> _native.ManualRun:
        if self._native is None:
            raise Error("This run is closed. If it was stored, `ManualRun.open` opens it again.")
        return self._native

    def ask(self) -> list[Request]:
        """What the open round still needs, in the order of measuring. Empty once the run has ended."""
        members = Request._fields[2:-1]
        return [
            Request._make([identifier, round_number, *(getattr(pull, name) for name in members), count])
            for identifier, round_number, pull, count in self._open_run().ask(self._factory)
        ]

    def tell(
        self,
        values: Mapping[Any, Any] | Iterable[tuple[Any, Any]] | Request | int,
        value: Any = None,
        *,
        replace: bool = False,
    ) -> int:
        """Takes `tell(request, value)`, or a dict or pairs of them, and returns how many values were new.

        A request's `id` can stand for it. A value is a number, or a dict with `value` and `cost`, and for
        totals `pulls` and `sd`. All are stored or none. `replace` corrects values of the latest round.
        """
        if isinstance(values, Request | int):
            values = [(values, value)]
        elif value is not None:
            values = zip(values, value, strict=True)
        pairs = values.items() if hasattr(values, "items") else values
        return self._open_run().tell([measurement(request, told) for request, told in pairs], replace)

    def result(self) -> Result:
        """The result, or the standing with the status "waiting"."""
        return Result(self._open_run().standing(), self._labels)

    def close(self) -> None:
        """Lets go of the run file, so that another process can tell."""
        self._native = None

    def __enter__(self) -> "ManualRun":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
