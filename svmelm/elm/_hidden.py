"""The hidden layer: drawn once at random, then frozen."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from svmelm._checks import Seed, check_seed

Layer = tuple[np.ndarray, np.ndarray, str]  # weights, biases, activation


def draw_layer(
    n_features: int,
    n_hidden: int,
    weight_scale: float,
    random_state: Seed,
    bias_scale: float | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Draw the weights W, with a column for each node, and the biases b, uniformly."""
    rng = check_seed(random_state)  # a generator of random numbers
    # Node by node, so that a narrower layer is the start of a wider one.
    nodes = rng.uniform(-1.0, 1.0, size=(n_hidden, n_features + 1))
    bias_scale = weight_scale if bias_scale is None else bias_scale
    return weight_scale * nodes[:, :-1].T.copy(), bias_scale * nodes[:, -1]


def hidden_matrix(
    X: np.ndarray, weights: np.ndarray, biases: np.ndarray, activation: str
) -> np.ndarray:
    """Return H = g(XW + b), with a row for each sample and a column for each node."""
    g = ACTIVATIONS[activation]
    with refusing_overflow():
        return g(X @ weights + biases)


def _sigmoid(z: np.ndarray) -> np.ndarray:
    # 1 / (1 + exp(-z)), several times as fast as scipy.special.expit.
    with np.errstate(over="ignore"):  # overflow gives the right limit, 0
        np.exp(np.negative(z, out=z), out=z)
    z += 1.0
    return np.divide(1.0, z, out=z)


# Each overwrites its argument, a float array, and returns it.
ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sigmoid": _sigmoid,
    "tanh": lambda z: np.tanh(z, out=z),
    "sine": lambda z: np.sin(z, out=z),
    "relu": lambda z: np.maximum(z, 0.0, out=z),
    "step": lambda z: np.greater(z, 0.0, out=z),
    "square": lambda z: np.square(z, out=z),
}


@contextmanager
def refusing_overflow() -> Iterator[None]:
    """Turn NumPy's warning about an overflow into an error that says what to do."""
    try:
        with np.errstate(over="raise", invalid="raise", under="ignore"):
            yield
    except FloatingPointError:
        raise ValueError("The hidden layer overflows. Scale the inputs.") from None
