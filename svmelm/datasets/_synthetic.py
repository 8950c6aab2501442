"""Synthetic regression problems, whose noise-free targets are known."""

import numpy as np

from svmelm._checks import Rng, check_choice, check_integer, check_number, check_rng


def make_sinc(
    n_samples: int, *, noise: float = 0.0, rng: Rng = None
) -> tuple[np.ndarray, np.ndarray]:
    """Sample sin(x) / x at points uniform on [-10, 10].

    Parameters
    ----------
    n_samples : int
    noise : float, default=0.0
        Standard deviation of the Gaussian noise added to the target.
    rng : int, Generator or None
        One seed gives the same ``X`` whatever the noise.

    Returns
    -------
    X : ndarray of shape (n_samples, 1)
    y : ndarray of shape (n_samples,)

    Examples
    --------
    >>> X, y = make_sinc(50, rng=0)
    >>> np.allclose(y, np.sin(X[:, 0]) / X[:, 0])
    True
    """
    check_integer("n_samples", n_samples, least=1)
    check_number("noise", noise, zero_allowed=True)
    generator = check_rng(rng)
    X = generator.uniform(-10, 10, (n_samples, 1))
    y = np.sinc(X[:, 0] / np.pi)  # NumPy's sinc is sin(pi t) / (pi t)
    return X, y + noise * generator.standard_normal(n_samples)


def make_friedman(
    n_samples: int, *, variant: int = 1, noise: float = 0.0, rng: Rng = None
) -> tuple[np.ndarray, np.ndarray]:
    """Sample one of Friedman's (1991) three regression problems.

    Variant 1 has ten inputs uniform on [0, 1], of which the last five are irrelevant::

        y = 10 sin(pi x1 x2) + 20 (x3 - 1/2)^2 + 10 x4 + 5 x5

    Variants 2 and 3 are the impedance and the phase shift of a series circuit. Its
    resistance R, angular frequency w, inductance L and capacitance C are uniform on
    [0, 100], [40 pi, 560 pi], [0, 1] and [1, 11]::

        y = sqrt(R^2 + (w L - 1 / (w C))^2)
        y = arctan((w L - 1 / (w C)) / R)

    Parameters
    ----------
    n_samples : int
    variant : {1, 2, 3}, default=1
    noise : float, default=0.0
        Standard deviation of the Gaussian noise added to the target, in its units.
    rng : int, Generator or None
        One seed gives the same ``X`` whatever the noise.

    Returns
    -------
    X : ndarray of shape (n_samples, 10) for variant 1, otherwise (n_samples, 4)
    y : ndarray of shape (n_samples,)

    Examples
    --------
    >>> X, y = make_friedman(200, noise=1.0, rng=0)
    >>> X.shape, y.shape
    ((200, 10), (200,))
    """
    check_integer("n_samples", n_samples, least=1)
    check_number("noise", noise, zero_allowed=True)
    check_choice("variant", variant, (1, 2, 3))
    generator = check_rng(rng)
    if variant == 1:
        X = generator.uniform(size=(n_samples, 10))
        x1, x2, x3, x4, x5 = X.T[:5]
        y = 10 * np.sin(np.pi * x1 * x2) + 20 * (x3 - 0.5) ** 2 + 10 * x4 + 5 * x5
    else:
        low, high = [0, 40 * np.pi, 0, 1], [100, 560 * np.pi, 1, 11]
        X = generator.uniform(low, high, (n_samples, 4))
        resistance, frequency, inductance, capacitance = X.T
        reactance = frequency * inductance - 1 / (frequency * capacitance)
        y = (np.hypot if variant == 2 else np.arctan2)(reactance, resistance)
    return X, y + noise * generator.standard_normal(n_samples)
