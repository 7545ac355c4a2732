"""The user's arms and items, and the names and fields under which the library knows them.

The fields are what `reuse` compares, and what `resume` makes the objects from again. A field holds its values
as JSON if they are plain data. Otherwise it is named `repr(FIELD)`, and only describes them.
"""

import json
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from typing import Any, NamedTuple

from . import _native
from ._errors import Error

WHOLE_OBJECT = "given"
"""The one field of rows that are not dicts with the same keys."""
LONGEST_NAME = 60
LONGEST_DESCRIPTION = 300
DIGEST = re.compile(r" #[0-9a-f]{16}$")
JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")


class Rows(NamedTuple):
    objects: Sequence[Any]
    """What the function gets."""
    names: list[str]
    labels: Sequence[Any]
    """What the answer holds."""


def positions(count: int) -> list[str]:
    return [str(position) for position in range(count)]


def names_from(labels: Iterable[Any], count: int) -> list[str]:
    """The labels as text if that tells them apart, and otherwise their positions."""
    names = [name if name.isprintable() else repr(name) for name in map(str, labels)]
    return names if len(set(names)) == count and all(map(str.strip, names)) else positions(count)


def own_label(element: Any, noun: str) -> Any:
    """What names an element of a list, or an empty string."""
    if isinstance(element, Mapping):
        element = element.get(noun)
    if isinstance(element, str):
        return element if len(element) <= LONGEST_NAME else ""
    if isinstance(element, int | float):
        return element
    return getattr(element, "__name__", "")


def rows_of(given: Any, noun: str) -> Rows:
    """`noun` is "arm" or "item"."""
    if hasattr(given, "columns") and hasattr(given, "index"):
        labels = (given[noun] if noun in given.columns else given.index).tolist()
        objects = given.to_dict("records")
    elif hasattr(given, "items"):
        pairs = list(given.items())
        labels, objects = [label for label, _ in pairs], [value for _, value in pairs]
    else:
        objects = elements_of(given, noun)
        return Rows(objects, names_from((own_label(each, noun) for each in objects), len(objects)), objects)
    return Rows(objects, names_from(labels, len(labels)), labels)


def elements_of(given: Any, noun: str) -> list[Any]:
    if isinstance(given, int):
        return list(range(given))
    if isinstance(given, Set):  # Its order would differ from process to process, and the result with it.
        return sorted(given, key=repr)
    if hasattr(given, "tolist") and getattr(given, "ndim", None) == 1:
        return list(given.tolist())
    if isinstance(given, Iterable) or hasattr(given, "__getitem__"):
        return list(given)
    raise Error(f"`{noun}s` is {given!r}. Give a list, a dict, a DataFrame, a count or the path of a file.")


def is_plain(value: Any, depth: int = 0) -> bool:
    """Whether JSON gives the value back as it is."""
    kind = type(value)
    if kind is str:
        return bool(value.isascii() or not re.search("[\ud800-\udfff]", value))
    if kind is list and depth < 30:
        return all(is_plain(each, depth + 1) for each in value)
    if kind is dict and depth < 30:
        return all(type(key) is str and is_plain(key) and is_plain(value[key], depth + 1) for key in value)
    return value is None or kind is bool or kind is int or (kind is float and math.isfinite(value))


def described(value: Any, with_digest: bool) -> str:
    """A repr may leave things out, as that of a long array does. The digest of the pickle covers them."""
    text = " ".join(re.sub(r" at 0x[0-9a-f]+", "", repr(value)).split())[:LONGEST_DESCRIPTION]
    if with_digest:
        import hashlib
        import pickle

        with suppress(Exception):
            text += " #" + hashlib.sha256(pickle.dumps(value, protocol=5)).hexdigest()[:16]
    return text.encode(errors="backslashreplace").decode()


def objects_named(names: list[str]) -> list[Any]:
    """Numbers if all names are numbers as Python writes them, which 3.10 is not."""
    are_numbers = all(JSON_NUMBER.fullmatch(name) and str(json.loads(name)) == name for name in names)
    return [json.loads(name) for name in names] if are_numbers else list(names)


def columns_of(rows: Rows) -> dict[str, Sequence[Any]]:
    objects = rows.objects
    if all(type(each) in (str, int, float) for each in objects) and objects == objects_named(rows.names):
        return {}
    keys = objects[0].keys() if type(objects[0]) is dict else None
    if (
        keys
        and list(keys) != [WHOLE_OBJECT]
        and all(type(key) is str and key.isprintable() and not key.startswith("repr(") for key in keys)
        and all(type(each) is dict and each.keys() == keys for each in objects)
    ):
        return {key: [each[key] for each in objects] for key in keys}
    return {WHOLE_OBJECT: objects}


def fields_of(rows: Rows, with_digests: bool) -> dict[str, Sequence[Any]]:
    fields: dict[str, Sequence[Any]] = {}
    for field, values in columns_of(rows).items():
        if all(map(is_plain, values)):
            fields[field] = values
        else:
            fields[f"repr({field})"] = [described(value, with_digests) for value in values]
    return fields


def roster_of(names: list[str], fields: Mapping[str, Sequence[Any]]) -> _native.Roster:
    values = [value for row in zip(*fields.values(), strict=True) for value in row]
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    cells = [value if type(value) is str else encode(value) for value in values]
    return _native.Roster(names, list(fields), cells, [type(value) is str for value in values])


def fields_in(roster: _native.Roster) -> dict[str, Sequence[Any]]:
    cells, fields = json.loads(roster.cells_json()), roster.fields
    return {field: cells[position :: len(fields)] for position, field in enumerate(fields)}


def rows_in(roster: _native.Roster) -> Rows:
    """Rows that came from a file: dicts of their fields, or their names if they have none."""
    names, fields = roster.names, fields_in(roster)
    if not fields:
        objects = objects_named(names)
        return Rows(objects, names, objects)
    if list(fields) in ([WHOLE_OBJECT], [f"repr({WHOLE_OBJECT})"]):
        [values] = fields.values()
        objects = list(values)
    else:
        objects = [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]
    is_list = names == positions(len(names)) and not any(map(is_description, fields))
    return Rows(objects, names, objects if is_list else names)


def is_description(field: str) -> bool:
    return field.startswith("repr(")


def comparable(fields: Mapping[str, Sequence[Any]]) -> dict[str, list[Any]]:
    """Without digests, as a run may have changed its objects, for instance by fitting them."""
    return {
        field: [DIGEST.sub("", value) if is_description(field) else value for value in values]
        for field, values in fields.items()
    }


def stored_rows(roster: _native.Roster | None, given: Any, noun: str, needed: bool) -> Rows | None:
    """The rows of a stored run. Objects that are given again must be those that it began with."""
    if given is None or isinstance(given, str | os.PathLike):
        if needed and roster and any(map(is_description, roster.fields)):
            raise Error(
                f"A run file cannot hold this run's {noun}s. Give the same ones again, as `{noun}s=`."
            )
        return rows_in(roster) if roster else None
    rows = rows_of(given, noun)
    if (
        not roster
        or rows.names != roster.names
        or comparable(fields_of(rows, with_digests=False)) != comparable(fields_in(roster))
    ):
        raise Error(
            f"These {noun}s are not those that the run began with. Give the same ones in the same order, or "
            "start a new run with `reuse=`."
        )
    return rows


def pull_factory(arms: Rows | None, items: Rows | None) -> _native.PullFactory:
    arms, items = (rows or Rows([], [], []) for rows in (arms, items))
    return _native.PullFactory(
        _native.Pull, tuple(arms.objects), tuple(arms.names), tuple(items.objects), tuple(items.names)
    )
