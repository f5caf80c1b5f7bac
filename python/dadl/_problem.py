"""From the two ways of giving domains to the frames of one problem.

One is skada's: all rows in X, and each one's domain in sample_domain.  The other is a table for
each domain, whose columns may then differ.
"""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._tables import Coded, Frame, Rows, Table, are_numbered, is_number, text_of


def is_one(value: Any) -> bool:
    """Whether this is a single name or number, and no collection."""
    return isinstance(value, (str, bytes)) or is_number(value)


def listed(value: Any) -> list[Any]:
    return [value] if is_one(value) else list(value)


def one_a_row(what: str, entries: Any, rows: int) -> Any:
    if entries is not None and len(entries) != rows:
        raise ValueError(f"found inconsistent numbers of samples: {rows} rows and {len(entries)} "
                         f"entries of {what}")
    return entries


def domains_of(sample_domain: Any, rows: int) -> Coded:
    """Each row's domain, from one for all rows or one for each."""
    if is_one(sample_domain) or getattr(sample_domain, "ndim", 1) == 0:
        return Coded(np.array([sample_domain]), np.zeros(rows, np.intp))
    domains: Coded = one_a_row("sample_domain", Coded.of(sample_domain), rows)
    if np.any(domains.codes < 0):
        raise ValueError(f"sample_domain[{np.argmin(domains.codes)}] is a gap; give each row a "
                         "domain, or leave the row out")
    return domains


def are_signed(domains: Coded) -> bool:
    """Whether domains are skada's whole numbers, of which the negative ones are targets."""
    return domains.values.dtype.kind in "if" and not np.any(domains.values % 1)


@dataclass
class Domain:
    name: str  # what sample_domain calls it
    place: str  # what messages call it
    is_target: bool
    table: Table
    y: Coded | None
    weights: NDArray[np.float64] | None
    groups: Coded | None
    pairs: Coded | None = None
    responses: NDArray[np.float64] | None = None  # in place of y, in regression

    @classmethod
    def of(cls, name: str, place: str, is_target: bool, x: Any, y: Any = None, weights: Any = None,
           groups: Any = None) -> Domain:
        table = Table.of(x)
        y, groups = (None if cells is None else Coded.of(cells) for cells in (y, groups))
        if weights is not None:
            weights = np.ascontiguousarray(weights, np.float64).ravel()
        for what, entries in ("y", y), ("weights", weights), ("groups", groups):
            one_a_row(f"{what} for {place}", entries, table.rows)
        return cls(name, place, is_target, table, y, weights, groups)

    def part(self, name: str, is_target: bool, rows: Rows) -> Domain:
        sides: list[Any] = [self.y, self.weights, self.groups, self.pairs]
        return Domain(name, f"domain {name}", is_target, self.table[rows],
                      *(None if side is None else side[rows] for side in sides))


def _is_row(entry: Any) -> bool:
    if isinstance(entry, (list, tuple)):
        return any(map(is_one, entry))
    return len(getattr(entry, "shape", ())) < 2


def _apart(role: str, given: Any) -> list[Domain]:
    """The domains in an argument `source` or `target`.  Nameless ones count 1, 2 or -1, -2."""
    is_target = role == "target"
    sign = -1 if is_target else 1
    if isinstance(given, Mapping):
        entries = [(text_of(name), f"{role}[{name!r}]", entry) for name, entry in given.items()]
    elif isinstance(given, list) and not (is_target and given and _is_row(given[0])):
        entries = [(str(sign * (d + 1)), f"{role}[{d}]", entry) for d, entry in enumerate(given)]
    else:
        entries = [(str(sign), role, given)]
    domains = []
    for name, place, entry in entries:
        parts = entry if isinstance(entry, tuple) else (entry,)
        if not (1 if is_target else 2) <= len(parts) <= 4:
            raise ValueError(f"{role} must be a tuple (X, y), which weights and groups may follow, "
                             "or a list or dict of such tuples")
        domains.append(Domain.of(name, place, is_target, *parts))
    return domains


def _divided(rows: Domain, sample_domain: Any, target: Any) -> list[Domain]:
    domains = domains_of(sample_domain, rows.table.rows)
    names = [text_of(value) for value in domains.values]
    choice = ", ".join(map(repr, domains.values.tolist()[:8])) + ", ..." * (len(names) > 8)
    if target is None and not are_signed(domains):
        raise ValueError(f"sample_domain holds names ({choice}); say with target= which of them to "
                         "adapt to, or target=[] for none")
    if target is None:
        targets = [text_of(value) for value in domains.values if value < 0]
    elif len(getattr(target, "shape", ())) < 2 and all(map(is_one, listed(target))):
        targets = [text_of(value) for value in listed(target)]
    else:
        raise ValueError("give the target's rows in X, with sample_domain, or as target, but not "
                         "both")
    for name in set(targets) - set(names):
        raise ValueError(f"no row is of the target {name!r}; sample_domain has {choice}")
    order = np.argsort(np.abs(domains.values) if are_signed(domains) else names, kind="stable")
    return [rows.part(names[d], names[d] in targets, np.flatnonzero(domains.codes == d))
            for d in order]


class Problem:
    """The domains that the arguments of `fit` describe."""

    def __init__(self, X: Any, y: Any, sample_domain: Any, source: Any, target: Any,
                 groups: Any, pairs: Any = None) -> None:
        self.packed = sample_domain is not None
        self.group_column, groups = (groups, None) if is_one(groups) else (None, groups)
        if source is not None:
            if any(given is not None for given in (X, y, sample_domain, groups)):
                raise ValueError("give the sources as X, y and groups, or as source, but not both")
            domains = _apart("source", source)
        elif X is None or y is None:
            raise ValueError("dadl requires y to be passed, but the target y is None; give X and "
                             "y, or source=(X, y)")
        else:
            domains = [Domain.of("1", "X", False, X, y, None, groups)]
        if self.packed:
            if pairs is not None:
                domains[0].pairs = one_a_row("pairs", Coded.of(pairs), domains[0].table.rows)
            domains = _divided(domains[0], sample_domain, target)
        elif target is not None:
            if is_one(target):
                raise ValueError(f"target={target!r} names a domain; give sample_domain too")
            domains += _apart("target", target)
        self.sources = [d for d in domains if not d.is_target]
        self.targets = [d for d in domains if d.is_target]
        self.domains = self.sources + self.targets
        if not self.sources:
            raise ValueError("there is no source; give some rows a domain that is not the target's")
        if len({d.name for d in domains}) < len(domains):
            raise ValueError("a source and a target have the same name; give each its own")
        if len({frozenset(d.table.names or ()) for d in domains}) > 1:
            for d in domains:  # mere numbers are then positions
                d.table.names = None if are_numbered(d.table.names or ()) else d.table.names

    def frames(self) -> tuple[Any, int, Any, int]:
        """The sources and the targets, each as an array of frames and its length."""
        self._frames = []  # they must outlive the call
        for d in self.domains:
            self._frames.append(Frame(
                d.place, d.table, labels=d.y if d.y is not None and len(d.y.values) else None,
                responses=d.responses, weights=d.weights, groups=d.groups, pairs=d.pairs,
                domains=domains_of(d.name, d.table.rows)))
        count = len(self.sources)
        sources, targets = ((ctypes.c_void_p * len(part))(*(f._as_parameter_ for f in part))
                            for part in (self._frames[:count], self._frames[count:]))
        return sources, len(sources), targets, len(targets)

    def frames_with_one_target(self) -> tuple[Any, int, Any]:
        if len(self.targets) > 1:
            raise ValueError("there are several targets; ask about one at a time")
        sources, count, targets, _ = self.frames()
        return sources, count, targets[0] if self.targets else None
