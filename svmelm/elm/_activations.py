"""The nodes' functions g. To spare memory, each overwrites its argument and returns it."""

from collections.abc import Callable
from typing import Any

import numpy as np


def _sigmoid(z: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(-z)), a step at a time."""
    with np.errstate(over="ignore"):  # overflow gives the right limit, 0
        np.exp(np.negative(z, out=z), out=z)
    z += 1.0
    return np.divide(1.0, z, out=z)


ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sigmoid": _sigmoid,
    "tanh": lambda z: np.tanh(z, out=z),
    "sine": lambda z: np.sin(z, out=z),
    "relu": lambda z: np.maximum(z, 0.0, out=z),
    "step": lambda z: np.greater(z, 0.0, out=z),
    "square": lambda z: np.square(z, out=z),
}


def _refuse(fault: str, flags: int) -> None:
    raise ValueError("The hidden layer overflows. Scale the inputs.")


# For np.errstate: an error that says what to do, in place of NumPy's warning.
NO_OVERFLOW: Any = dict(over="call", invalid="call", under="ignore", call=_refuse)
