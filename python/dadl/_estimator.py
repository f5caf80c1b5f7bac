"""What every estimator shares: its parameters, fitting, rows for its model, and saving."""

from __future__ import annotations

import ctypes
import inspect
import os
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from ._library import NOTE, Handle, LinearModel, catalogue, decoded
from ._options import configure, count_of
from ._problem import Problem, domains_of
from ._tables import Frame, Table, are_numbered, text_of

ROUTED = {"sample_domain": True, "allow_source": True}

Self = TypeVar("Self", bound="Estimator")


def refuse_bypass(target: Any) -> None:
    """A Pipeline hands its last step a transformed X, and other arguments as they came.

    No test of the rows could tell that from a shift between domains, so look at who is calling.
    """
    frame = inspect.currentframe()
    while frame:
        pipeline = frame.f_locals.get("self") if "fit" in frame.f_code.co_name else None
        if isinstance(pipeline, Pipeline):
            passed = frame.f_locals.get(inspect.getargvalues(frame).keywords or "", {})
            before = takewhile(lambda step: not isinstance(step[1], Estimator), pipeline.steps[:-1])
            skipped = [name for name, step in before if step not in (None, "passthrough")]
            if (skipped and any(value is target for value in passed.values())
                    and "target" not in (getattr(pipeline, "transform_input", None) or ())):
                raise ValueError(
                    f"the pipeline's step {skipped[0]!r} transforms X but not target; put the "
                    "target's rows in X and pass sample_domain, or give the Pipeline "
                    "transform_input=['target']")
        frame = frame.f_back


class Estimator(BaseEstimator):  # type: ignore[misc]
    """A model in the library.  Parameters that __init__ does not list are the method's own."""

    # Under scikit-learn's metadata routing, as skada uses it, these come without asking.
    __metadata_request__fit = {"sample_domain": True, "target": True, "groups": True}

    _regresses = False
    _own_parameters: tuple[str, ...] = ()  # the names of the method's that have been set

    def __init__(self, method: str = "bridge", *, shares: Mapping[Any, float] | str | None = None,
                 search: Mapping[str, Sequence[Any]] | None = None, missing: Any = None,
                 unlabelled: Any = None, ignore: Any = None, categorical: Any = None,
                 use: Any = None, decimal: str | None = None, random_state: Any = 1,
                 **parameters: Any) -> None:
        self.method = method
        self.shares = shares
        self.search = search
        self.missing = missing
        self.unlabelled = unlabelled
        self.ignore = ignore
        self.categorical = categorical
        self.use = use
        self.decimal = decimal
        self.random_state = random_state
        self.set_params(**parameters)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        names = (*self._get_param_names(), *self._own_parameters)
        return {name: getattr(self, name) for name in names}

    def set_params(self: Self, **parameters: Any) -> Self:
        """Sets parameters, which `fit` checks against the method."""
        for name, value in parameters.items():
            if name not in self.get_params():
                if name in dir(self):
                    raise ValueError(f"{name!r} is no parameter of dadl.{type(self).__name__}")
                self._own_parameters += (name,)
            setattr(self, name, value)
        return self

    def fit(self: Self, X: Any = None, y: Any = None, sample_domain: Any = None, *,
            source: Any = None, target: Any = None, groups: Any = None) -> Self:
        """Learns from arrays, sparse matrices, frames or AnnData.

        With X and y alone, nothing is adapted.

        Parameters
        ----------
        sample_domain : array, optional
            Each row's domain.  Of whole numbers, the negative ones are targets.
        source : (X, y), or a list or dict of such tuples, optional
            In place of X and y.  A tuple may go on with the rows' weights and their groups.
        target : optional
            With sample_domain, the name of the target or a list of names.  Otherwise its rows, as
            X or in the forms of `source`; its columns need not be the sources'.
        groups : array or column, optional
            The patient or unit of each row of X, or the column that holds them in each table.  A
            group is never split across folds.
        """
        if target is not None and sample_domain is None:
            refuse_bypass(target)
        problem = Problem(X, y, sample_domain, source, target, groups)
        answers = self._read_answers(problem)
        handle = configure(Handle.for_job(self._regresses), self.get_params(), problem)
        handle.call("fit_domains", *problem.frames())
        self._adopt(handle, answers)
        return self

    def _read_answers(self, problem: Problem) -> Any:
        """Checks and readies each domain's y.  What it returns goes to _adopt()."""

    def _adopt(self, handle: Handle, answers: Any) -> None:
        """Takes over a handle that has just been fitted or loaded."""
        model = handle.model
        self.notes_ = handle.messages(NOTE)
        _, parameters = catalogue(bool(model.response))[model.method.decode()]
        self.settings_ = dict(zip(parameters, decoded(model.settings[:len(parameters)])))
        target = model.domains[model.source_count].contents
        self.n_features_in_ = target.column_count
        self._columns = decoded(target.columns[:target.column_count]) if target.columns else None
        self.__dict__.pop("feature_names_in_", None)
        if self._columns and not are_numbered(self._columns):
            self.feature_names_in_ = np.array(self._columns, object)
        count = model.source_count + model.target_count
        self._domains = decoded(model.domains[d].contents.name or b"" for d in range(count))
        self._sources = [self._domains[d] or str(d + 1) for d in range(model.source_count)]
        self._handle = handle.shared()

    def _frame(self, X: Any, sample_domain: Any = None, **sides: Any) -> Frame:
        """Rows for the model, which are the target's unless sample_domain says otherwise."""
        check_is_fitted(self)
        table = Table.of(X).beside(self._columns)
        domains = None
        if sample_domain is not None:
            domains = domains_of(sample_domain, table.rows)
            if not self._domains[0]:  # nameless sources are known as "source 1" and so on
                domains.values = np.array([f"source {text_of(name)}" for name in domains.values])
        elif not (table.names and self._columns) and table.width < self.n_features_in_:
            raise ValueError(f"X has {table.width} features, but {type(self).__name__} is "
                             f"expecting {self.n_features_in_} features as input")
        # A loaded model can be told these in no other way.
        configure(self._handle, {"missing": self.missing, "decimal": self.decimal})
        name = "X" if "X" not in self._domains else "the rows"  # a frame's name can pick a domain
        return Frame(name, table, domains=domains, **sides)

    def novelty(self, X: Any, sample_domain: Any = None) -> NDArray[np.float64]:
        """For each row, from 0 to 1, how unlike every labelled row it is; above 0.5, doubt it."""
        frame = self._frame(X, sample_domain)
        found = np.empty(frame.rows)
        self._handle.call("novelty", frame, found.ctypes)
        return found

    def suggest(self, X: Any, count: int, sample_domain: Any = None) -> NDArray[np.intp]:
        """The positions of the rows whose labels would help most, best first."""
        frame = self._frame(X, sample_domain)
        rows, found = ctypes.POINTER(ctypes.c_size_t)(), ctypes.c_size_t()
        with self._handle.lock:
            self._handle.call("suggest_rows", frame, count_of("count", count), ctypes.byref(rows),
                              ctypes.byref(found))
            return np.array(rows[:found.value], np.intp)

    def _linear(self) -> tuple[NDArray[np.float64], list[str] | None]:
        """The coefficients, with the intercepts last, and their features' names."""
        check_is_fitted(self)
        found = ctypes.POINTER(LinearModel)()
        with self._handle.lock:
            try:
                self._handle.call("coefficients", ctypes.byref(found))
            except ValueError as error:
                raise AttributeError(str(error)) from None
            m = found.contents
            return (np.ctypeslib.as_array(m.coefficients, (m.rows, m.features + 1)).copy(),
                    decoded(m.names[:m.features]) if m.names else None)

    def _arranged(self, coefficients: NDArray[np.float64]) -> Any:
        """The library's rows of coefficients, as scikit-learn has them."""
        return coefficients[0]

    @property
    def coef_(self) -> Any:
        """Of a model that is linear in the target's features, in their own units."""
        return self._arranged(self._linear()[0])[..., :-1]

    @property
    def intercept_(self) -> Any:
        return self._arranged(self._linear()[0]).T[-1]

    @property
    def coef_names_(self) -> list[str] | None:
        """The features of `coef_`, which has one for each category of a column."""
        return self._linear()[1]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file that `load`, the command and the C library read."""
        check_is_fitted(self)
        self._handle.call("save", os.fsencode(path))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_handle")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _more_tags(self) -> dict[str, Any]:  # before scikit-learn 1.6
        return {"allow_nan": True}
