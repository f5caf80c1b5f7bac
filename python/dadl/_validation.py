"""How a method will do in a domain that it has not seen, and what a model relies on.

Figures are named as in the commands' --json.  Shares run from 0 to 1, intervals are of 95 %, and
a figure that the rows leave undefined is NaN.
"""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import POINTER
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets

from . import _library as c
from ._estimator import Estimator
from ._labels import has_minus_one, is_minus_one
from ._options import configure, count_of
from ._problem import Problem, domains_of
from ._tables import Frame, text_of


class Validation(list[dict[str, Any]]):
    """A row for each domain, with `domain`, `rows`, `labels`, `excuse`, and each metric's figures.

    Attributes
    ----------
    method, metric : str
        What was run, and the figure that leads.
    mean : dict
        The same row for the mean over the domains.
    predictions, values : array
        For each row of X, its label; and the positive class's probability, or else the confidence,
        or the predicted value.  They are None and NaN where the row was not scored.
    unadapted : Validation
        The same method without adapting.
    others : dict
        A Validation for each of `methods`.
    lead : tuple
        Of those two: the first method's metric less theirs, and the ends of its interval.
    notes : list of str
        What was made of the columns and the classes.
    """

    unadapted: Validation
    others: dict[str, Validation]
    notes: list[str]

    def __init__(self, found: Any, rows: int, domains: dict[str, Any], labels: dict[str, Any]):
        def row(result: Any) -> dict[str, Any]:
            domain, excuse = (text and text.decode() for text in (result.domain, result.excuse))
            return {"domain": domains.get(domain, domain), "rows": result.rows,
                    "labels": result.labels, **c.figures_of(result.figures), "excuse": excuse}

        super().__init__(map(row, c.until_null(found.domains)))
        lead = found.lead.contents
        self.method: str = found.method.decode()
        self.metric: str = lead.name.decode()
        self.lead = (lead.value, lead.low, lead.high)
        self.mean = row(found.mean.contents)
        self.predictions = np.array(
            [labels.get(text and text.decode()) for text in found.classes[:rows]], object)
        self.values: NDArray[np.float64] = np.array(found.values[:rows])

    def __repr__(self) -> str:
        name = self.metric
        return "\n".join([f"{'domain':20}  rows  {name} of {self.method} (95 % interval)"] + [
            f"{'mean' if row is self.mean else row['domain']!s:20}{row['rows']:6}  "
            + (row["excuse"]
               or f"{row[name]:.3f} ({row[name + '_low']:.3f} - {row[name + '_high']:.3f})")
            for row in (*self, self.mean)])


def validate(X: Any, y: Any, sample_domain: Any, *, groups: Any = None, labels: int = 0,
             ordered: bool = False, methods: Sequence[str] | None = None, regression: bool = False,
             **parameters: Any) -> Validation:
    """Leaves each domain out in turn, adapts to its rows without their labels, and scores it.

    Each fit is shown `labels` of the domain's labels, drawn at random, and if `ordered` only the
    domains before it.  `methods` are run too, at their defaults.  With `regression`, y is a number
    to predict.  Parameters are those of `Classifier`.
    """
    problem = Problem(X, y, None, None, None, groups)
    rows = problem.sources[0]
    assert rows.y is not None
    domains = domains_of(sample_domain, rows.table.rows)
    handle = c.Handle.for_job(regression)
    if not regression:
        if rows.y.values.dtype.kind == "f":  # repeated, lest they be taken for ids
            check_classification_targets(rows.y.values.repeat(3))
        if "unlabelled" not in parameters and has_minus_one(rows.y) and len(rows.y.values) > 2:
            c.warn("-1 is taken to mark a row without a label; if it is a class, say unlabelled=[]")
            rows.y = rows.y.without(is_minus_one)
    configure(handle, parameters, problem)
    names = methods if isinstance(methods, str) else ",".join(methods or ())
    result = POINTER(c.Validation)()
    handle.call("validate", Frame("X", rows.table, labels=rows.y, groups=rows.groups,
                                  domains=domains),
                c.encoded(names) if names else None, labels and count_of("labels", labels),
                bool(ordered), ctypes.byref(result))
    known = [{text_of(v): v for v in side.values.tolist()} for side in (domains, rows.y)]
    own, own.unadapted, *others = (Validation(found, rows.table.rows, *known)
                                   for found in c.until_null(result.contents.methods))
    own.others = {other.method: other for other in others}
    own.notes = handle.messages(c.NOTE)
    return own


class Effect(NamedTuple):
    column: str | int  # its name, or its position from 0
    importance: float
    shift: float
    matters: bool
    moved: bool


def explain(model: Estimator, X: Any, sample_domain: Any = None) -> list[Effect]:
    """Each column's importance for these rows, and its shift from the sources; weightiest first.

    Importance is how far the answers move when a row takes that column from another row.  Shift
    is the Kolmogorov-Smirnov distance.  Neither needs labels.
    """
    frame = model._frame(X, sample_domain)
    found = POINTER(POINTER(c.ColumnEffect))()
    with model._handle.lock:
        model._handle.call("explain", frame, ctypes.byref(found))
        return [Effect(e.name.decode() if model._columns else int(e.name) - 1, e.importance,
                       e.shift, bool(e.matters), bool(e.moved)) for e in c.until_null(found)]
