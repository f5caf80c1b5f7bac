"""The scikit-learn regressor."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score

from ._estimator import ROUTED, Estimator
from ._labels import numbers_of, own_numbers
from ._problem import Problem, domains_of, one_a_row
from ._tables import Coded, Table, text_of


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """Learns to predict a number in a target domain, with the help of labelled source domains.

    `method` is one of those that the command ``dadl methods --regression`` lists.  The other
    parameters and the attributes are those of `Classifier`, but for what concerns classes.  NaN in
    y is a row without a response, and so is any value that `unlabelled` names; -1 is a number.
    """

    __metadata_request__predict = ROUTED
    __metadata_request__score = {**ROUTED, "sample_weight": True}

    _regresses = True

    def _read_answers(self, problem: Problem) -> None:
        own_numbers(problem, self.unlabelled)

    def _values(self, X: Any, sample_domain: Any) -> NDArray[np.float64]:
        frame = self._frame(X, sample_domain)
        found = np.empty((3, frame.rows))
        self._handle.call("predict_values", frame, *(row.ctypes for row in found))
        return found

    def predict(self, X: Any, sample_domain: Any = None, *,
                allow_source: bool = False) -> NDArray[np.float64]:
        """Each row's value.  Rows are the target's unless sample_domain names their domains."""
        return self._values(X, sample_domain)[:1].flatten()

    def predict_interval(self, X: Any, sample_domain: Any = None) -> NDArray[np.float64]:
        """Rows x 2: the low and the high end of each row's 90 % interval."""
        return self._values(X, sample_domain)[1:].T.copy()

    def score(self, X: Any, y: Any, sample_weight: Any = None, sample_domain: Any = None, *,
              allow_source: bool = False) -> float:
        """R² on the rows that have responses: on the targets' alone, if any of them has."""
        values = self.predict(X, sample_domain)
        truth = numbers_of(one_a_row("y", Coded.of(y), len(values)), self.unlabelled)
        scored = ~np.isnan(truth)
        if sample_domain is not None:
            domains = domains_of(sample_domain, len(values))
            in_target = np.array([text_of(v) not in self._sources for v in domains.values])
            in_target = in_target[domains.codes]
            scored &= in_target if np.any(scored & in_target) else True
        if not scored.any():
            raise ValueError("no row has a response to score against")
        weights = one_a_row("sample_weight", sample_weight, len(values))
        return float(r2_score(truth[scored], values[scored], sample_weight=None if weights is None
                              else np.asarray(weights)[scored]))

    def update(self, X: Any, y: Any = None, sample_domain: Any = None) -> Regressor:
        """Moves the model to a later batch of the target, and returns it."""
        responses = None if y is None else numbers_of(
            one_a_row("y", Coded.of(y), Table.of(X).rows), self.unlabelled)
        frame = self._frame(X, sample_domain, responses=responses)
        self._handle.call("update", frame)
        self._adopt(self._handle, None)
        return self
