"""A result, read from what the library's report writers give."""

import json
import os
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from typing import Any

from . import _native
from ._keys import FilePath
from ._rows import rows_in


class Result:
    """The answer of a run, and how sure it is. It prints as a table, and shows as a page in a notebook."""

    __module__ = "topcut"

    answer: list[Any]
    """The chosen arms, best first: a dict's keys, a list's elements, or a DataFrame's labels."""
    fell_short: bool
    """True if a confidence was asked for, and a limit ended the run before it was reached."""

    def __init__(self, native: _native.Result, labels: Sequence[Any]) -> None:
        self._native = native
        self.answer = [labels[arm] for arm in native.answer]
        self.fell_short = native.fell_short

    @cached_property
    def _json(self) -> str:
        return self._native.json()

    @cached_property
    def _table(self) -> str:
        return self._native.table()

    @cached_property
    def _html(self) -> str:
        return self._native.html()

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return self.to_dict()

    @property
    def status(self) -> str:
        """One of "certified", "exact", "uncertified", "interrupted" and "waiting"."""
        return str(self._fields["status"])

    @property
    def guarantee(self) -> dict[str, Any] | None:
        """What was established: `confidence`, `tolerance` and `assumes`."""
        return dict(self._fields["guarantee"] or {}) or None

    @property
    def chance(self) -> float | None:
        """An estimate of the chance that the answer is right within the tolerance. It is no guarantee."""
        return self._optional_number("chance")

    @property
    def pulls(self) -> int:
        """All pulls that the result rests on, reused ones too."""
        return int(self._fields["pulls"])

    @property
    def reused(self) -> int:
        """How many of the pulls came from `reuse`."""
        return int(self._fields["reused"])

    @property
    def cost(self) -> float | None:
        """The summed cost of the new pulls, if they gave any."""
        return self._optional_number("cost")

    @property
    def seed(self) -> int:
        """The seed that repeats the run."""
        return int(self._fields["seed"])

    @property
    def notes(self) -> list[str]:
        """Warnings and remarks."""
        return list(self._fields["notes"])

    def _optional_number(self, field: str) -> float | None:
        return None if self._fields[field] is None else float(self._fields[field])

    def to_dict(self) -> dict[str, Any]:
        """The JSON that `topcut run --json` prints. Arms appear under their names."""
        return dict(json.loads(self._json))

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each arm, best first. Its extras and fields are columns too."""
        chosen = set(self._fields["answer"])
        rows = []
        for arm in self.to_dict()["arms"]:
            name, extras, fields = arm.pop("name"), arm.pop("extras"), arm.pop("fields")
            rows.append(({"arm": name, "answer": name in chosen, **arm}, extras, fields))
        pandas = import_module("pandas")
        frame, extras, fields = (pandas.DataFrame(list(part)) for part in zip(*rows, strict=True))
        return frame.join(extras, rsuffix="_extra").join(fields, rsuffix="_field")

    def to_html(self) -> str:
        """The page that `topcut run --html` writes. It needs no network."""
        return self._html

    def __repr__(self) -> str:
        notes = [note for note in self.notes if note not in " ".join(self._table.split())]
        return "\n".join([self._table.rstrip("\n"), *notes])

    def _repr_html_(self) -> str:
        """The frame keeps the page's styles and scripts apart from the notebook's."""
        from html import escape

        style = "width: 100%; height: 42em; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(self._html)}"></iframe>'

    def __getstate__(self) -> dict[str, Any]:
        written = {name: getattr(self, name) for name in ("_json", "_table", "_html")}
        return {"answer": self.answer, "fell_short": self.fell_short, **written}


def show(path: FilePath) -> Result:
    """The result in a run file, or the standing of a run that is going on or was stopped."""
    native = _native.show(os.fsencode(path))
    return Result(native, rows_in(native.roster).labels)
