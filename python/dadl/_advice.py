"""Which method to use, and how the domains differ.

The records' fields are those of dadl.h and of the commands' --json.  Accuracies and shares run
from 0 to 1, intervals are of 95 %, and a figure that was not measured is NaN.
"""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterable, Sequence
from ctypes import POINTER
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from . import _library as c
from ._labels import classes_of, own_labels, own_numbers
from ._options import CRITERION, READING, configure, count_of, setting_of
from ._problem import Problem


class Standing(NamedTuple):
    method: str
    settings: str
    control: bool
    excuse: str | None
    accuracy: float
    low: float
    high: float
    balanced_accuracy: float
    gain: float
    gain_low: float
    gain_high: float
    p: float
    agreement: float
    score: float  # in the metric that ranks, like the gain
    auc: float
    average_precision: float
    recall_at_specificity: float
    brier: float
    rmse: float
    mae: float
    r2: float


@dataclass(repr=False)
class Comparison(list[Standing]):
    """The methods' standings, best first, and what follows from them."""

    recommended: str
    expected: float
    expected_low: float
    expected_high: float
    baseline: str | None
    rows: int
    folds: int
    by_class: bool
    thinned: bool
    late: bool
    adapter: str | None
    control: str | None
    adapting_p: float
    across_sources: bool
    metric: str

    def __repr__(self) -> str:
        numbers = any(not math.isnan(s.rmse) for s in self)
        heads = ("    RMSE       MAE      R2" if numbers
                 else "accuracy  95 % interval  balanced    AUC")
        lines = [f"{'method':14}" + (f"{heads}  gain in {self.metric} on {self.baseline}"
                                     if self.folds else f"agreement with {self.baseline}")]
        for s in self:
            figures = (f"{s.rmse:8.4g}  {s.mae:8.4g}  {s.r2:6.3f}  {s.gain:+.3g}" if numbers else
                       f"{s.accuracy:8.3f}  {s.low:5.3f} - {s.high:5.3f}  "
                       f"{s.balanced_accuracy:8.3f}  {s.auc:5.3f}  {s.gain:+.3f}" if self.folds
                       else f"{s.agreement:9.3f}")
            lines.append(f"{s.method:14}{s.excuse or figures}")
        outlook = (f"expect {self.expected:.2f} ({self.expected_low:.2f} to "
                   f"{self.expected_high:.2f})" if self.folds
                   else "the target has too few labels to rank by")
        return "\n".join([*lines, f"recommended: {self.recommended}; {outlook}"])


class MovedColumn(NamedTuple):
    name: str
    distance: float
    source_mean: float
    target_mean: float
    source_sd: float
    target_sd: float


class Point(NamedTuple):
    x: float
    y: float
    target: bool
    novel: bool


@dataclass(repr=False)
class Diagnosis:
    """How the target differs from the sources.  `given` and `adapted` are rows to plot."""

    shift: str
    separability: float
    low: float
    high: float
    residual: float
    novel_share: float
    rows: int
    labelled: int
    shares: dict[Any, float] = field(default_factory=dict)
    source_shares: dict[Any, float] = field(default_factory=dict)
    moved: list[MovedColumn] = field(default_factory=list)
    given: list[Point] = field(default_factory=list)
    adapted: list[Point] = field(default_factory=list)
    least_shares: dict[Any, float] = field(default_factory=dict)
    most_shares: dict[Any, float] = field(default_factory=dict)
    source_mean: float = math.nan
    mean: float = math.nan
    unadapted_mean: float = math.nan

    def __repr__(self) -> str:
        lines = [f"shift: {self.shift}"]
        if not math.isnan(self.separability):
            lines.append(f"separability: {self.separability:.2f} ({self.low:.2f} to "
                         f"{self.high:.2f}), where 0.50 is chance")
        if not math.isnan(self.novel_share):
            lines.append(f"novel rows: {self.novel_share:.0%}")
        if not math.isnan(self.mean):
            lines.append(f"mean response: {self.source_mean:.4g} in the sources, about "
                         f"{self.mean:.4g} in the target")
        lines += [f"share of {label!r}: {self.source_shares[label]:.2f} in the sources, "
                  f"{least:.2f} to {self.most_shares[label]:.2f} in the target"
                  for label, least in self.least_shares.items()]
        lines += [f"moved: {m.name}, from a mean of {m.source_mean:.3g} to {m.target_mean:.3g}"
                  for m in self.moved[:5]]
        return "\n".join(lines)


def _read(struct: Any, names: Iterable[str]) -> dict[str, Any]:
    """Those of these fields that a struct has as numbers, flags or texts."""
    convert: dict[Any, Any] = {ctypes.c_double: float, ctypes.c_size_t: int, ctypes.c_int: bool,
                               ctypes.c_char_p: lambda t: None if t is None else c.decoded([t])[0]}
    return {name: convert[kind](getattr(struct, name)) for name, kind in struct._fields_
            if name in names and kind in convert}


def _posed(problem: Problem, options: dict[str, Any], regression: bool) -> tuple[c.Handle, Any]:
    """A handle with these options, and the problem's labels if it has classes."""
    labels = (own_numbers if regression else own_labels)(problem, options.get("unlabelled"))
    return configure(c.Handle.for_job(regression), options, problem), labels


def compare(X: Any = None, y: Any = None, sample_domain: Any = None, *, source: Any = None,
            target: Any = None, groups: Any = None, methods: Sequence[str] | None = None,
            rows: int = 500, budget: float = 60, regression: bool = False,
            **parameters: Any) -> Comparison:
    """Runs methods on the same folds of the target's labelled rows, and recommends one.

    If the target has no labels, each of several sources is left out in its place.
    The data is as for `Classifier.fit`.  A domain gives at most about `rows` labelled rows and as
    many others, and the call takes at most about `budget` seconds.  Parameters are those of
    `Classifier`.  A method's own is set in every method that has it or, written as in
    ``sddl__atoms=4``, in one.  With `regression`, y is a number to predict.
    """
    options = {name: parameters.pop(name)
               for name in ("shares", "random_state", *READING, *CRITERION) if name in parameters}
    problem = Problem(X, y, sample_domain, source, target, groups)
    handle, _ = _posed(problem, options, regression)
    names = methods if methods is None or isinstance(methods, str) else ",".join(methods)
    settings = (f"{key.replace('__', '.')}={setting_of(v)}" for key, v in parameters.items())
    result = POINTER(c.Comparison)()
    handle.call("compare", *problem.frames_with_one_target(),
                None if names is None else c.encoded(names), c.encoded(" ".join(settings)),
                count_of("rows", rows), float(budget), ctypes.byref(result))
    standings = c.until_null(result.contents.standings)
    comparison = Comparison(metric=standings[0].score.contents.name.decode(),
                            **_read(result.contents, [f.name for f in fields(Comparison)]))
    for s in standings:
        found = {**c.figures_of(s.figures), **_read(s, Standing._fields),
                 "control": bool(s.traits & c.TRAIT_CONTROL), "score": s.score.contents.value}
        comparison.append(Standing._make(found.get(name, math.nan) for name in Standing._fields))
    return comparison


def diagnose(X: Any = None, y: Any = None, sample_domain: Any = None, *, source: Any = None,
             target: Any = None, groups: Any = None, regression: bool = False,
             **parameters: Any) -> Diagnosis:
    """How well the domains can be told apart, what moved, and the target's likely class shares.

    The data is as for `Classifier.fit`, and the parameters are those of `Classifier`.  With
    `regression`, y is a number, and its mean is estimated in place of the shares.
    """
    problem = Problem(X, y, sample_domain, source, target, groups)
    handle, labels = _posed(problem, parameters, regression)
    result = POINTER(c.Diagnosis)()
    handle.call("diagnose", *problem.frames_with_one_target(), ctypes.byref(result))
    found = result.contents
    diagnosis = Diagnosis(**_read(found, [f.name for f in fields(Diagnosis)]))
    names = c.decoded(found.classes[:found.class_count])
    for k, label in enumerate(classes_of(names, labels).tolist() if names else ()):
        diagnosis.source_shares[label] = found.source_shares[k]
        diagnosis.shares[label] = found.shares[k] if found.shares else math.nan
        diagnosis.least_shares[label] = found.least_shares[k]
        diagnosis.most_shares[label] = found.most_shares[k]
    diagnosis.moved = [MovedColumn(**_read(m, MovedColumn._fields))
                       for m in c.until_null(found.moved)]
    diagnosis.given, diagnosis.adapted = (
        [Point(**_read(p, Point._fields)) for p in points[:found.point_count]] if points else []
        for points in (found.given, found.adapted))
    return diagnosis
