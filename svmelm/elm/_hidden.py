"""The hidden layer: drawn once at random, then frozen."""

import numpy as np

from svmelm._checks import Seed, as_generator
from svmelm.elm._activations import ACTIVATIONS, NO_OVERFLOW


def draw_layer(
    n_features: int,
    n_hidden: int,
    weight_scale: float,
    random_state: Seed,
    bias_scale: float | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Draw L = n_hidden nodes for n = n_features inputs, uniformly on +-weight_scale.

    The biases may have a scale of their own. An integer seeds NumPy's RandomState, as in
    scikit-learn; pass default_rng(seed) to get the chapter's layer.
    """
    if bias_scale is None:
        bias_scale = weight_scale
    # Row j is the node (a_j, b_j), so with one seed a wider layer starts the same.
    nodes = as_generator(random_state).uniform(-1, 1, size=(n_hidden, n_features + 1))
    weights = nodes[:, :-1].T.copy()  # column j is a_j
    return weight_scale * weights, bias_scale * nodes[:, -1]


def hidden_matrix(
    X: np.ndarray, weights: np.ndarray, biases: np.ndarray, activation: str
) -> np.ndarray:
    """Return H, whose entry (i, j) is g(a_j . x_i + b_j)."""
    g = ACTIVATIONS[activation]  # such as the sigmoid
    with np.errstate(**NO_OVERFLOW):
        return g(X @ weights + biases)
