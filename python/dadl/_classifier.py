"""The scikit-learn classifier."""

from __future__ import annotations

import ctypes
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, TransformerMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ._estimator import ROUTED, Estimator
from ._labels import classes_of, is_masked, marks_of, own_labels
from ._library import TRAIT_SHARED_SPACE, Handle, catalogue, decoded
from ._problem import Problem, domains_of, one_a_row
from ._regressor import Regressor
from ._tables import Coded, Frame, Table, is_number, text_of


def _has_shared_space(classifier: Classifier) -> bool:
    traits, _ = catalogue().get(str(classifier.method), (0, []))
    return bool(traits & TRAIT_SHARED_SPACE)


class Classifier(ClassifierMixin, TransformerMixin, Estimator):  # type: ignore[misc]
    """Learns to classify rows of a target domain, with the help of labelled source domains.

    Parameters
    ----------
    method : str
        One of those that the command ``dadl methods`` lists.
    shares : dict, "source" or "even", optional
        The target's class shares, if they are known.  Classes left out do not occur.
    search : dict, optional
        For some of the method's parameters, lists of values to choose among without test labels.
    missing : value, list or dict by column, optional
        What stands for a gap in X, beside NaN.
    unlabelled : label or list, optional
        What stands for no label in y, beside gaps.  By default, -1 does in a target.
    ignore, use, categorical : column or list, optional
        Columns to leave out; to keep, though they look like ids or the label; and that hold
        categories.  Give names, or positions from 0.
    decimal : "." or ",", optional
        The decimal mark of numbers that X holds as text, where they leave it in doubt.
    random_state : int, RandomState or None
        The seed of all random choices.  The default is the command's.
    positive : label, optional
        The class that is looked for.
    balanced : bool, or threshold : float, optional
        Predict so that every class's recall counts alike; or the positive class from this
        probability on.  The probabilities stay as they are.
    metric : str, optional
        What `search` goes by, such as "auc".
    scorer : "reverse", "weighted", "agreement" or "density", optional
        How `search` chooses without target labels.  None of them is reliable on every shift.
    **parameters
        The method's own, such as ``atoms=4``.  None stands for a parameter's default.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.
    n_features_in_, feature_names_in_
        Of the target's rows.
    settings_ : dict
        The value in force of each of the method's parameters, as text.
    notes_ : list of str
        What fitting made of the columns, and what the method found.
    coef_, intercept_, coef_names_
        If the scores are linear in the target's features.
    """

    __metadata_request__predict = ROUTED
    __metadata_request__predict_proba = ROUTED
    __metadata_request__transform = ROUTED
    __metadata_request__score = {**ROUTED, "sample_weight": True}

    def _read_answers(self, problem: Problem) -> NDArray[Any]:
        return own_labels(problem, self.unlabelled)

    def _adopt(self, handle: Handle, answers: NDArray[Any] | None) -> None:
        super()._adopt(handle, answers)
        classes = classes_of(decoded(handle.model.classes[:handle.model.class_count]), answers)
        self._places = np.argsort(classes)  # of classes_, among the library's
        self.classes_ = classes[self._places]

    def _arranged(self, coefficients: NDArray[np.float64]) -> Any:
        if len(self._places) == 2:
            return coefficients if self._places[1] else -coefficients
        return coefficients[self._places]

    def predict(self, X: Any, sample_domain: Any = None, *,
                allow_source: bool = False) -> NDArray[Any]:
        """Each row's label.  Rows are the target's unless sample_domain names their domains."""
        frame = self._frame(X, sample_domain)
        found = np.empty(frame.rows, np.uintp)
        self._handle.call("predict_frame", frame, found.ctypes, None, None, None)
        labels: NDArray[Any] = self.classes_[np.argsort(self._places)][found.view(np.intp)]
        return labels

    def predict_proba(self, X: Any, sample_domain: Any = None, *,
                      allow_source: bool = False) -> NDArray[np.float64]:
        """Each row's probability of each of `classes_`."""
        frame = self._frame(X, sample_domain)
        found = np.empty((frame.rows, len(self.classes_)))
        self._handle.call("predict_frame", frame, None, None, found.ctypes, None)
        return found if np.all(np.diff(self._places) > 0) else found[:, self._places]

    def score(self, X: Any, y: Any, sample_weight: Any = None, sample_domain: Any = None, *,
              allow_source: bool = False) -> float:
        """The accuracy on the rows that have labels: on the targets' alone, if any of them has."""
        guesses = self.predict(X, sample_domain)
        rows = len(guesses)
        truth = self._labels(y, rows)
        scored = truth.codes >= 0
        if sample_domain is not None:
            domains = domains_of(sample_domain, rows)
            in_target = np.zeros(rows, bool)
            for d in np.flatnonzero([text_of(v) not in self._sources for v in domains.values]):
                own = np.flatnonzero(domains.codes == d)
                in_target[own] = True
                scored[own] &= self.unlabelled is not None or not is_masked(truth[own])
            scored &= in_target if np.any(scored & in_target) else True
        if not scored.any():
            raise ValueError("no row has a label to score against")
        weights = one_a_row("sample_weight", sample_weight, rows)
        return float(np.average(guesses[scored] == truth.values[truth.codes[scored]],
                                weights=None if weights is None else np.asarray(weights)[scored]))

    def update(self, X: Any, y: Any = None, sample_domain: Any = None) -> Classifier:
        """Moves the model to a later batch of the target, and returns it.

        y may label all, some or none of the rows, and a new label becomes a class.  After an error
        the model is as it was.
        """
        check_is_fitted(self)
        labels = None if y is None else self._labels(y, Table.of(X).rows)
        known = [labels.values] if labels is not None and len(labels.values) else []
        self._handle.call("update", self._frame(X, sample_domain, labels=labels))
        self._adopt(self._handle, np.unique(np.concatenate([self.classes_, *known])))
        return self

    def _labels(self, y: Any, rows: int) -> Coded:
        """Later rows' labels, without the marks of rows that have none."""
        marks = marks_of([-1] if self.unlabelled is None else self.unlabelled)
        marks -= set(map(text_of, self.classes_))
        labels: Coded = one_a_row("y", Coded.of(y), rows).without(lambda v: text_of(v) in marks)
        if any(is_number(label) != is_number(self.classes_[0]) for label in labels.values):
            raise ValueError("y and classes_ mix numbers and texts; give them one type")
        return labels

    def _embed(self, frame: Frame, quiet: bool = False) -> NDArray[np.float64]:
        start, width = ctypes.POINTER(ctypes.c_double)(), ctypes.c_size_t()
        with self._handle.lock:
            self._handle.call("embed_frame", frame, len(self._sources), ctypes.byref(start),
                              ctypes.byref(width), quiet=quiet)
            return np.ctypeslib.as_array(start, (frame.rows, width.value)).copy()

    def transform(self, X: Any, sample_domain: Any = None, *,
                  allow_source: bool = False) -> NDArray[np.float64]:
        """Rows in the space that the domains share, for methods that learn one."""
        return self._embed(self._frame(X, sample_domain))

    def fit_transform(self, X: Any, y: Any = None, sample_domain: Any = None,
                      **arguments: Any) -> Any:
        """Fits, and maps each row of X as one of its own domain."""
        self.fit(X, y, sample_domain, **arguments)
        apart = sample_domain is None and arguments.get("target") is not None
        return self.transform(X, 1 if apart else sample_domain)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        """Names for the columns that `transform` gives."""
        check_is_fitted(self)
        gaps = np.full((1, self.n_features_in_), np.nan)
        probe = self._frame(gaps, self._domains[len(self._sources)] or None)
        width = self._embed(probe, quiet=True).shape[1]
        return np.array([f"{self.method}{j}" for j in range(width)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags = tags.transformer_tags if _has_shared_space(self) else None
        return tags


# Not as decorators, since TransformerMixin wraps these methods and would undo that.
for _name in ("transform", "fit_transform", "get_feature_names_out"):
    setattr(Classifier, _name, available_if(_has_shared_space)(getattr(Classifier, _name)))


def load(path: str | os.PathLike[str]) -> Any:
    """The Classifier or Regressor in a model file, from Python, the command or the C library."""
    handle = Handle()
    handle.call("load", os.fsencode(path))
    estimator = (Regressor if handle.model.response else Classifier)(handle.model.method.decode())
    estimator._adopt(handle, None)
    return estimator
