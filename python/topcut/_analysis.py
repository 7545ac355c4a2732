"""What a table of results that exists already supports."""

import json
import os
from collections.abc import Mapping
from typing import Any

from . import _native
from ._errors import Error
from ._keys import flags, plain
from ._result import Result


class Analysis(Result):
    """The result of `analyze`. Its answer holds names."""

    __module__ = "topcut"

    def __init__(self, table: _native.ResultsTable) -> None:
        native = table.analyze()
        super().__init__(native, native.roster.names)
        self._results = table

    def next_measurements(self, count: int) -> list[tuple[str, str | None]]:
        """The `count` measurements that would help most, as the names of an arm and an item.

        The item is None if the table has none, or if it should be a new one.
        """
        return self._results.next_measurements(count)


def write_table(table: Any, stem: str) -> str:
    """Writes a file, so that the library's one reader judges the columns. Returns its path."""
    if hasattr(table, "to_csv"):
        # An index of unnamed numbers only counts the rows.
        has_labels = any(table.index.names) or table.index.dtype.kind not in "iu"
        table.to_csv(stem + ".csv", index=has_labels)
        return stem + ".csv"
    try:
        if isinstance(table, Mapping):
            table = [{"arm": str(arm), "value": value} for arm, values in table.items() for value in values]
        text = "".join(json.dumps(row, default=plain) + "\n" for row in table)
    except TypeError:
        raise Error(
            "`analyze` takes a DataFrame, a path, a list of dicts, or a dict of each arm's values."
        ) from None
    with open(stem + ".jsonl", "w") as file:
        file.write(text)
    return file.name


def analyze(table: Any, **keys: Any) -> Analysis:
    """Says what results that exist already support, using each once.

    >>> analyze({"old": [0, 1, 0, 0] * 20, "new": [1, 1, 0, 1] * 20}, top=1).answer
    ['new']

    Args:
        table: A DataFrame, the path of a CSV or JSON file, or a list of dicts, with the columns `arm`,
            `value` and perhaps `item`. Or a dict of each arm's values.
        **keys: `top` or `select`, `goal` (by default "maximize"), `confidence` (by default 0.95),
            `tolerance`, `rewards`, `claim`, `layout="wide"` for a column per arm, and `columns` for other
            names, such as {"arm": "model", "item": "task", "value": "score"}.
    """
    given = flags(keys | {"goal": keys.get("goal") or "maximize"})
    if isinstance(table, str | os.PathLike):
        return Analysis(_native.ResultsTable(os.fsencode(table), given))
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        path = write_table(table, os.path.join(folder, "table"))
        try:
            return Analysis(_native.ResultsTable(os.fsencode(path), given))
        except Error as failure:
            raise Error(str(failure).replace(folder + os.sep, "")) from None
