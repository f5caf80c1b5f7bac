"""From Python's arguments to the library's options.  _library.spelt() goes the other way."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from ._library import Handle
from ._problem import Problem, listed
from ._tables import text_of

# What every job that takes data also takes.
MARKS = ("missing", "unlabelled")
COLUMNS = ("ignore", "use", "categorical")
READING = (*MARKS, *COLUMNS, "decimal")
CRITERION = ("positive", "balanced", "threshold", "metric", "specificity")


def count_of(name: str, value: int) -> int:
    if not 1 <= operator.index(value) < 2**32:
        raise ValueError(f"{name} is {value}, but must be from 1 to {2**32 - 1}")
    return operator.index(value)


def seed_of(random_state: Any) -> int:
    if isinstance(random_state, numbers.Integral) and 0 <= int(random_state) < 2**32:
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def setting_of(value: Any) -> str:
    return str(value).lower() if isinstance(value, (bool, np.bool_)) else text_of(value)


def _column_of(name: str, column: Any, names: list[str] | None) -> str:
    """A number that names no column is a position, which the library counts from 1."""
    is_position = isinstance(column, numbers.Integral) and str(column) not in (names or ())
    if isinstance(column, (bool, np.bool_)) or (is_position and column < 0):
        raise ValueError(f"{name} holds {column}; give columns by name, or by position from 0")
    return str(int(column) + 1) if is_position else text_of(column)


def _options(name: str, value: Any, names: list[str] | None) -> Iterator[tuple[str, str]]:
    if name == "random_state":
        yield "seed", str(seed_of(value))
    elif value is None:
        return
    elif name == "search":
        for key, tried in value.items():
            separator = ":" if key == "preprocess" else ","
            yield name, f"{key}={separator.join(map(setting_of, listed(tried)))}"
    elif name == "shares" and not isinstance(value, str):
        yield name, ",".join(f"{text_of(c)}={float(share)!r}" for c, share in value.items())
    elif name == "missing" and isinstance(value, Mapping):
        yield from _options(name, [f"{_column_of(name, column, names)}={text_of(mark)}"
                                   for column in value for mark in listed(value[column])], names)
    elif name in ("group", "pairs"):
        yield name, _column_of("groups" if name == "group" else name, value, names)
    elif name in MARKS + COLUMNS:
        texts = [text_of(v) if name in MARKS else _column_of(name, v, names) for v in listed(value)]
        for text in filter(lambda text: "," in text, texts):
            raise ValueError(f"{name} cannot hold {text!r}, for its comma; change the data instead")
        if texts or name in MARKS:
            yield name, ",".join(texts)
    elif name in CRITERION:
        if name != "balanced" or value:
            yield name, text_of(value)
    elif name in ("method", "shares", "decimal", "scorer"):
        yield name, str(value)
    else:
        yield "set", f"{name}={setting_of(value)}"


def configure(handle: Handle, arguments: Mapping[str, Any],
              problem: Problem | None = None) -> Handle:
    """Sets options, and takes any other argument for a parameter of the method."""
    names = problem.sources[0].table.names if problem else None
    if problem and problem.group_column is not None:
        arguments = {**arguments, "group": problem.group_column}
    for name in sorted(arguments, key="method".__ne__):  # which clears its parameters
        for option, value in _options(name, arguments[name], names):
            handle.set_option(option, value)
    return handle
