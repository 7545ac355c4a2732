"""The library's errors, as Python's."""

import re


class Error(ValueError):
    """Bad input, and the base of topcut's other error."""

    __module__ = "topcut"


class RunError(Error):
    """A run that began and could not go on: a value broke the rules, or the run file could not be written."""

    __module__ = "topcut"
    _exception_number: int | None = None


def from_library(message: str, began: bool, exception_number: int | None) -> Error:
    """Keys reach the library as flags. Here they are arguments, so `--max-cost:` becomes `max_cost:`."""
    message = re.sub(r"^--([\w-]+)(?=:)", lambda flag: flag[1].replace("-", "_"), message)
    if not began:
        return Error(message)
    failure = RunError(message)
    failure._exception_number = exception_number
    return failure
