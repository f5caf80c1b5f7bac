"""The scikit-learn transformer."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ._estimator import ROUTED, Estimator, refuse_bypass
from ._labels import own_labels, own_numbers
from ._library import Corrected, Handle
from ._options import configure
from ._problem import Problem, domains_of, is_one
from ._tables import Coded, Table, is_number, text_of


def _with_labels(source: Any) -> Any:
    """The argument `source`, in which a bare table has become (X, None)."""
    if isinstance(source, Mapping):
        return {name: _with_labels(entry) for name, entry in source.items()}
    if isinstance(source, list):
        return [_with_labels(entry) for entry in source]
    return source if source is None or isinstance(source, tuple) else (source, None)


def _all_but(reference: Any, domains: Coded) -> list[Any]:
    names = domains.values.tolist()
    if text_of(reference) not in map(text_of, names):
        raise ValueError(f"no row is of the reference {reference!r}; sample_domain has {names[:8]}")
    return [name for name in names if text_of(name) != text_of(reference)]


def _cells(block: Any) -> Any:
    if isinstance(block, Coded):
        return np.append(block.values.astype(object), np.nan)[block.codes, None]
    return block.toarray() if issparse(block) else block


class Adapter(TransformerMixin, Estimator):  # type: ignore[misc]
    """Gives a target's rows as the source would have measured them, in the same columns and units.

    The parameters and attributes are those of `Classifier`.  The method is one that ``dadl
    methods`` marks C, or with pairs any.
    """

    __metadata_request__fit = {"pairs": True}
    __metadata_request__transform = ROUTED

    def fit(self, X: Any = None, y: Any = None, sample_domain: Any = None, *, source: Any = None,
            target: Any = None, groups: Any = None, pairs: Any = None,
            reference: Any = None) -> Adapter:
        """Learns the map.  Arguments are as for `Classifier.fit`, but a source needs no labels.

        With them a change of class mix is kept, and without them it is assumed that there is none.
        A y with fractions is a response.

        Parameters
        ----------
        pairs : column or array, optional
            The column that names the sample which a row measures or, with sample_domain, those
            names.  Samples that are in both domains give the map.
        reference : optional
            In place of `target`, the one of sample_domain that every other domain is corrected to.
        """
        if reference is not None:
            if sample_domain is None or target is not None:
                raise ValueError("reference goes with sample_domain, in place of target")
            target = _all_but(reference, domains_of(sample_domain, Table.of(X).rows))
        elif target is not None and sample_domain is None:
            refuse_bypass(target)
        column, pairs = (pairs, None) if is_one(pairs) else (None, pairs)
        if pairs is not None and sample_domain is None:
            raise ValueError("without sample_domain, give pairs as a column's name or position")
        if X is not None and y is None:
            y = np.full(Table.of(X).rows, np.nan)
        problem = Problem(X, y, sample_domain, _with_labels(source), target, groups, pairs)
        labels = [label for d in problem.sources if d.y is not None for label in d.y.values]
        regresses = any(is_number(label) and label % 1 for label in labels)
        if labels:
            (own_numbers if regresses else own_labels)(problem, self.unlabelled)
        arguments = {**self.get_params(), "pairs": column}
        handle = configure(Handle.for_job(regresses), arguments, problem)
        handle.call("fit_correction", *problem.frames(), None)
        self._adopt(handle, None)
        table = problem.domains[0].table  # with the columns that are only passed through
        self._header = table.names
        self._width = table.width
        return self

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Adapter:
        """The map in a model file, from `save`, ``dadl correct --save`` or any fit that has one."""
        handle = Handle()
        handle.call("load", os.fsencode(path))
        adapter = cls(handle.model.method.decode())
        adapter._adopt(handle, None)
        adapter._header, adapter._width = adapter._columns, adapter.n_features_in_
        return adapter

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The columns that were fitted on, whether they are corrected or not."""
        check_is_fitted(self)
        names = self._header or [f"x{j}" for j in range(self._width)]
        if input_features is not None:
            if len(input_features) != len(names):
                raise ValueError(f"input_features should have length equal to {len(names)}")
            if self._header and list(input_features) != names:
                raise ValueError("input_features is not equal to feature_names_in_")
            names = input_features
        return np.array(names, object)

    def transform(self, X: Any, sample_domain: Any = None, *, allow_source: bool = False) -> Any:
        """Corrected rows, which are the target's unless sample_domain names their domains.

        Gaps and columns that are not numbers come back as they were.  A pandas frame gives a frame,
        and anything else an array.  The fitted columns, given in another order, come in theirs.
        """
        frame = self._frame(X, sample_domain)
        found = ctypes.POINTER(Corrected)()
        with self._handle.lock:
            self._handle.call("correct_frame", frame, ctypes.byref(found))
            c = found.contents
            changed = np.flatnonzero(c.corrected[:c.columns])
            values = np.ctypeslib.as_array(c.values, (c.rows, c.columns))[:, changed]
            places = np.array(c.positions[:c.columns])[changed]
        names, fitted = frame.table.names or [], self._header or []
        permuted = names != fitted and sorted(names) == sorted(set(fitted))
        order: Any = list(map({name: j for j, name in enumerate(names)}.get, fitted))
        order = order if permuted else slice(None)
        if hasattr(X, "iloc"):
            rows = X.copy().set_axis(range(X.shape[1]), axis=1)
            rows[places] = values
            return rows.set_axis(X.columns, axis=1).iloc[:, order]
        if len(places) == frame.table.width:
            return values[:, order]
        rows = np.hstack([_cells(block) for block in frame.table.blocks])
        rows[:, places] = values
        return rows[:, order]

    def fit_transform(self, X: Any, y: Any = None, sample_domain: Any = None,
                      **arguments: Any) -> Any:
        """Fits, and corrects each row of X as one of its own domain."""
        self.fit(X, y, sample_domain, **arguments)
        return self.transform(X, 1 if sample_domain is None else sample_domain)
