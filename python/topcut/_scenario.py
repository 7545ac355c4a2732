"""A scenario from a file, keyword arguments and the user's objects."""

import os
from collections.abc import Mapping
from typing import Any

from . import _native
from ._keys import FilePath, flags
from ._rows import Rows, fields_of, roster_of, rows_in, rows_of


class Scenario:
    """With `own_objects`, `arms` and `items` are the user's objects, unless they are paths."""

    def __init__(
        self, file: FilePath, keys: Mapping[str, Any], store: FilePath | None, own_objects: bool
    ) -> None:
        keys = dict(keys)
        self._given: dict[str, Rows] = {}
        for noun in ("arm", "item"):
            if own_objects and not isinstance(keys.get(noun + "s"), str | os.PathLike | None):
                self._given[noun] = rows_of(keys.pop(noun + "s"), noun)
        self.native = _native.Scenario(os.fsencode(file), flags(keys))
        self.native.store_in(os.fsencode(store or ""))
        is_kept = bool(store or keys.get("reuse"))
        for noun, rows in self._given.items():
            # Nothing shows the fields of items but a run file.
            fields = fields_of(rows, with_digests=is_kept) if is_kept or noun == "arm" else {}
            setattr(self.native, noun + "s", roster_of(rows.names, fields))

    def rows(self, noun: str) -> Rows | None:
        if noun in self._given:
            return self._given[noun]
        roster = getattr(self.native, noun + "s")
        return rows_in(roster)._replace(labels=roster.names) if roster else None
