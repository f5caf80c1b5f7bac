"""Sparse coding and dictionary learning.  As in scikit-learn, signals and atoms are rows."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import Data, Handle
from ._options import count_of, seed_of
from ._tables import dense


def _view(x: NDArray[np.float64]) -> Any:
    return ctypes.byref(Data(x.ctypes.data, *x.shape))


def _code(solver: str, X: Any, dictionary: Any, strength: float) -> NDArray[np.float64]:
    signals, atoms = dense(X), dense(dictionary)
    codes = np.empty((len(signals), len(atoms)))
    Handle().call(solver, _view(atoms), _view(signals), strength, codes.ctypes)
    return codes


def omp(X: Any, dictionary: Any, sparsity: int) -> NDArray[np.float64]:
    """Codes of at most `sparsity` atoms each, by orthogonal matching pursuit.

    ``codes @ dictionary`` approximates X.  Atoms may have any length.
    """
    return _code("omp_codes", X, dictionary, count_of("sparsity", sparsity))


def lasso(X: Any, dictionary: Any, alpha: float) -> NDArray[np.float64]:
    """For each row x, the code a that minimises ``|x - a @ dictionary|^2 / 2 + alpha |a|_1``."""
    return _code("lasso_codes", X, dictionary, float(alpha))


def learn_dictionary(X: Any, atoms: int, alpha: float, *, epochs: int = 10, batch_size: int = 256,
                     random_state: Any = 1) -> NDArray[np.float64]:
    """That many atoms, of length at most 1, that minimise the mean cost of `lasso` on X.

    They are learned online, in `epochs` passes over the rows.
    """
    signals = dense(X)
    dictionary = np.empty((count_of("atoms", atoms), signals.shape[1]))
    Handle().call("learn_dictionary", _view(signals), len(dictionary), float(alpha),
                  count_of("epochs", epochs), count_of("batch_size", batch_size),
                  seed_of(random_state), dictionary.ctypes)
    return dictionary
