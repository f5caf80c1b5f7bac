"""Labels in their own type, and skada's mark of a row that has none, which is -1."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import check_classification_targets

from ._library import warn
from ._problem import Problem, listed
from ._tables import Coded, is_number, text_of


def marks_of(unlabelled: Any) -> set[str]:
    return set(map(text_of, listed(unlabelled)))


def is_minus_one(label: Any) -> bool:
    """NumPy makes -1 a text in an array of texts."""
    return text_of(label) == "-1"


def has_minus_one(y: Coded | None) -> bool:
    return y is not None and any(map(is_minus_one, y.values))


def is_masked(y: Coded) -> bool:
    """Whether every row has -1, as skada masks a target."""
    return len(y.values) == 1 and has_minus_one(y) and bool(np.all(y.codes == 0))


def _unmark(problem: Problem) -> None:
    """In a target -1 means no label, unless it is a class of a source and stands among others."""
    is_class = any(has_minus_one(source.y) for source in problem.sources)
    for target in problem.targets:
        if target.y is None or not has_minus_one(target.y):
            continue
        if not is_class or is_masked(target.y):
            target.y = target.y.without(is_minus_one)
        elif np.all(target.y.codes >= 0):  # with a gap, the rows without labels are plain
            remedy = "give NaN to each row that has no label, and say unlabelled=[]"
            if problem.packed:
                raise ValueError(f"{target.place}: -1 is a class in a source, but here may also "
                                 f"mark a row without a label; {remedy}")
            warn(f"{target.place}: -1 is taken for a class, as in a source; {remedy}")


def own_labels(problem: Problem, unlabelled: Any) -> NDArray[Any]:
    """Takes -1 off the targets, unless other marks are stated.  Returns the distinct labels."""
    if unlabelled is None:
        _unmark(problem)
    if not problem.packed and not problem.targets and any(
            s.y is not None and np.any(s.y.codes < 0) for s in problem.sources):
        raise ValueError("Input y contains NaN or an empty label; to learn from unlabelled rows, "
                         "make them the target with sample_domain")
    marks = marks_of([] if unlabelled is None else unlabelled)
    for d in problem.domains:  # now, as a mark need not be of the labels' type
        if d.y is not None:
            d.y = d.y.without(lambda v: text_of(v) in marks and (d.is_target or not is_number(v)))
    known = [d.y.values for d in problem.domains if d.y is not None and len(d.y.values)]
    if not known:
        raise ValueError("no row has a label; a source needs them")
    if len({is_number(label) for labels in known for label in labels}) > 1:
        raise ValueError("the labels mix numbers and texts; give them all one type, and name a "
                         "mark of rows without labels with unlabelled")
    labels: NDArray[Any] = np.unique(np.concatenate(known))
    if labels.dtype.kind not in "biuUS":  # repeated, lest they be taken for ids
        check_classification_targets(labels.repeat(3))
    if (unlabelled is None and not problem.packed and not problem.targets and len(labels) > 2
            and any(map(is_minus_one, labels))):
        warn("with no target, the label -1 is a class; if it marks the target's unlabelled rows, "
             "pass sample_domain")
    return labels


def numbers_of(y: Coded, unlabelled: Any) -> NDArray[np.float64]:
    """Responses, with NaN for a row that has none."""
    marks = marks_of([] if unlabelled is None else unlabelled)
    y = y.without(lambda value: text_of(value) in marks) if marks else y
    if y.values.dtype.kind == "c":
        raise ValueError("Complex data not supported: y")
    try:
        numbers: NDArray[np.float64] = np.append(y.values.astype(np.float64), np.nan)[y.codes]
    except (TypeError, ValueError) as error:
        raise ValueError(f"Unknown label type: y must hold numbers ({error}); name a mark of rows "
                         "without a response with unlabelled") from None
    return numbers


def own_numbers(problem: Problem, unlabelled: Any) -> None:
    """Turns each domain's y into its responses.  A number marks gaps only in a target."""
    words = [mark for mark in listed([] if unlabelled is None else unlabelled)
             if not is_number(mark)]
    for d in problem.domains:
        if d.y is not None:
            d.responses, d.y = numbers_of(d.y, unlabelled if d.is_target else words), None
            if np.isinf(d.responses).any():
                raise ValueError(f"Input y contains infinity in {d.place}; correct it")
            if not problem.packed and not problem.targets and np.isnan(d.responses).any():
                raise ValueError("Input y contains NaN; to learn from rows without responses, make "
                                 "them the target with sample_domain")


def _typed(texts: list[str]) -> NDArray[Any]:
    """Texts as numbers or truth values, if all are spelt so."""
    if texts == ["False", "True"]:
        return np.array([False, True])
    for kind in (np.int64, np.float64):
        try:
            values = np.array(texts).astype(kind)
        except (ValueError, OverflowError):
            continue
        if np.isfinite(values).all() and list(map(text_of, values)) == texts:
            return values
    return np.array(texts)


def classes_of(texts: list[str], labels: NDArray[Any] | None) -> NDArray[Any]:
    """The library's classes as the labels that they came from, where those are known."""
    if labels is not None:
        places = {text_of(label): k for k, label in enumerate(labels)}
        if all(text in places for text in texts):
            return labels[[places[text] for text in texts]]
    return _typed(texts)
