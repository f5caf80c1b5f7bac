"""Adapt a classifier or a regressor from labelled source domains to a target domain."""

from importlib.metadata import version

from ._adapter import Adapter
from ._advice import Comparison, Diagnosis, compare, diagnose
from ._classifier import Classifier, load
from ._coding import lasso, learn_dictionary, omp
from ._library import DataWarning
from ._regressor import Regressor
from ._validation import Validation, explain, validate

__version__ = version("dadl")
__all__ = ["Adapter", "Classifier", "Comparison", "DataWarning", "Diagnosis", "Regressor",
           "Validation", "compare", "diagnose", "explain", "lasso", "learn_dictionary", "load",
           "omp", "validate"]
