"""Keyword arguments as flags, so that the library's one table of keys reads and checks them."""

import json
import os
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from ._errors import Error

FilePath = str | os.PathLike[str]


def plain(value: Any) -> Any:
    """What stands for an object that JSON lacks."""
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def flag_text(key: str, value: Any) -> bytes:
    if key == "rewards" and isinstance(value, tuple | list) and len(value) == 2:
        value = {"min": value[0], "max": value[1]}
    if isinstance(value, str | os.PathLike):
        return os.fsencode(value)
    try:
        return os.fsencode(json.dumps(value, default=plain, ensure_ascii=False))
    except (TypeError, ValueError) as failure:
        raise Error(f"{key}: {failure}. Give numbers, strings, lists and dicts.") from None


def flags(keys: Mapping[str, Any]) -> list[tuple[str, bytes]]:
    """A key that is None counts as not given."""
    return [(key, flag_text(key, value)) for key, value in keys.items() if value is not None]
