"""Argument checks whose errors name the argument.

scikit-learn is imported late, so that a faulty data file is reported without that wait.
"""

import os
import sys
import traceback
import warnings
from collections.abc import Iterable, Mapping
from itertools import takewhile
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

ClassWeight = Mapping[Any, float] | str | None
Rng = int | np.random.SeedSequence | np.random.Generator | None  # a function's rng
Seed = int | np.random.Generator | np.random.RandomState | None  # an estimator's


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's own line, however deep in the package the cause is found."""
    callers = traceback.walk_stack(sys._getframe())
    ours = (
        frame.f_globals.get("__name__", "").startswith("svmelm.")
        for frame, _ in callers
    )
    warnings.warn(message, category, stacklevel=1 + sum(takewhile(bool, ours)))


def check_number(
    name: str,
    value: object,
    *,
    zero_allowed: bool = False,
    signed: bool = False,
    below: float = np.inf,
) -> float:
    number = float(value) if isinstance(value, Real) else np.nan
    size = abs(number) if signed else number
    if not (0 < size < below or (size == 0 and (zero_allowed or signed))):
        least = "" if signed else ", 0 or more" if zero_allowed else ", above 0"
        most = f" and below {below}" if below < np.inf else ""
        raise ValueError(f"{name} must be a finite number{least}{most}; got {value!r}.")
    return number


def check_integer(name: str, value: object, *, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be an integer, {least} or more; got {value!r}.")
    return int(value)


def check_choice(name: str, value: object, choices: Iterable[object]) -> None:
    allowed = list(choices)
    if not np.isscalar(value) or value not in allowed:
        listed = ", ".join(map(repr, allowed))
        raise ValueError(f"{name} must be one of {listed}; got {value!r}.")


def check_rng(rng: Rng) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a non-negative integer, a Generator or None; got {rng!r}."
        ) from None


def as_generator(random_state: Seed) -> np.random.Generator | np.random.RandomState:
    from sklearn.utils import check_random_state

    if isinstance(random_state, np.random.Generator):
        return random_state
    try:
        return check_random_state(random_state)
    except ValueError:
        raise ValueError(
            "random_state must be an integer from 0 to 2**32 - 1, a Generator, a "
            f"RandomState or None; got {random_state!r}."
        ) from None


def check_finite(
    name: str, values: ArrayLike, *, ndim: int, layout: str = ""
) -> NDArray[np.float64]:
    try:
        array = np.asarray(values)
        if np.iscomplexobj(array):
            raise TypeError("it is complex")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from error
    if array.ndim != ndim or array.size == 0:
        raise ValueError(
            f"{name} must be a non-empty {ndim}-D array{layout}, got shape {array.shape}."
        )
    if not np.isfinite(array).all():
        raise ValueError(f"{name} contains NaN or infinity.")
    return array


def check_sample_weight(
    sample_weight: ArrayLike | None, n_samples: int
) -> NDArray[np.float64]:
    """Return a new array with a weight for each row. None means ones."""
    if sample_weight is None:
        return np.ones(n_samples)
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_samples, sample_weight)
    weights = check_finite("sample_weight", sample_weight, ndim=1)
    if len(weights) != n_samples:
        raise ValueError(
            f"sample_weight has {len(weights)} values, but X has {n_samples} rows."
        )
    if weights.min() < 0:
        raise ValueError(f"sample_weight must be 0 or more; got {weights.min()}.")
    if not weights.any():
        raise ValueError("sample_weight is zero for every row.")
    return weights.copy()


def class_weights(
    class_weight: ClassWeight, classes: np.ndarray, totals: np.ndarray
) -> NDArray[np.float64]:
    """Return a factor for each class. `totals` sums each class's sample weights."""
    from sklearn.utils.class_weight import compute_class_weight

    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, Mapping):
        for label, value in class_weight.items():
            check_number(f"class_weight[{label!r}]", value, zero_allowed=True)
        factors = compute_class_weight(dict(class_weight), classes=classes, y=classes)
        if not (factors * totals).any():
            raise ValueError("class_weight is zero for every row.")
        return factors
    if not isinstance(class_weight, str) or class_weight != "balanced":
        raise ValueError(
            f"class_weight must be None, 'balanced' or a dict; got {class_weight!r}."
        )
    return totals[totals > 0].mean() / np.where(totals > 0, totals, np.inf)


def check_memory(n_floats: float, what: str, advice: str) -> None:
    """Refuse at once what would end with the system killing the interpreter."""
    needed, limit = 8.0 * n_floats, memory_limit()
    if needed > limit:
        raise MemoryError(
            f"{what} needs about {needed / 1e9:,.1f} GB of memory, but there is only "
            f"{limit / 1e9:,.1f} GB. {advice}"
        )


def memory_limit() -> float:
    """The least of the machine's, the process's and the container's limits, in bytes."""
    if sys.platform == "win32":
        return np.inf  # Windows refuses an allocation that it cannot honour.
    import resource

    limits = [
        os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
        resource.getrlimit(resource.RLIMIT_AS)[0],
    ]
    container = Path("/sys/fs/cgroup/memory.max")
    if container.exists() and (text := container.read_text("ascii").strip()) != "max":
        limits.append(int(text))
    return min(limit for limit in limits if limit > 0)
