"""Extreme learning machines: a random hidden layer, then least squares.

Start at ``fit`` in ``_network``. Its steps are in two short files: ``_hidden`` forms H,
and ``_least_squares`` finds beta. ``_ridge`` adds the penalty, ``_width`` chooses the
default width, and ``_routes`` decides when a faster way pays.
"""

from svmelm.elm._cv import ELMRegressorCV
from svmelm.elm._estimators import ELMClassifier, ELMRegressor

__all__ = ["ELMClassifier", "ELMRegressor", "ELMRegressorCV"]
