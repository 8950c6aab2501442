"""The random-rank experiment, and the book's stored run of it."""

from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from svmelm._checks import check_integer, check_number, check_rng
from svmelm._tables import read_stored
from svmelm.elm._hidden import draw_layer, hidden_matrix
from svmelm.vc._certify import MAX_BITS, certify_rank, check_proof_fits

MAX_HIDDEN = 2000
STORED, RANKS_FORMAT = Path(__file__).with_name("ranks.csv"), 1
SETTINGS = ["activation", "n_features", "n_hidden", "weight_scale", "max_bits", "seed"]
OUTCOMES = ["numerical_rank", "certified_rank", "bits"]


def rank_experiment(
    *,
    n_hidden: int,
    n_features: int,
    activation: str = "sigmoid",
    n_trials: int = 10,
    weight_scale: float = 1.0,
    max_bits: int = MAX_BITS,
    rng: int | np.random.Generator | None = None,
) -> pd.DataFrame:
    """Draw square hidden matrices at random, and measure and certify their ranks.

    Each trial draws a new hidden layer and `n_hidden` new points, uniform on
    ``[-1, 1] ** n_features``. A certified rank of `n_hidden` proves that this layer's VC
    dimension is `n_hidden`. A lower one does not prove that it is less.

    Parameters
    ----------
    n_hidden : int
        The number of hidden nodes, and of points. At most 2,000.
    n_features : int
        The number of inputs.
    activation : {"sigmoid", "tanh", "sine", "relu", "step", "square"}, default="sigmoid"
    n_trials : int, default=10
    weight_scale : float, default=1.0
        Weights and biases are uniform on ``[-weight_scale, weight_scale]``.
    max_bits : int, default=4096
        The cap on the precision of :func:`certify_rank`.
    rng : int, numpy.random.Generator or None, default=None
        For one seed, a shorter experiment is the first rows of a longer one.

    Returns
    -------
    pandas.DataFrame
        A row per trial: ``numerical_rank``, from ``numpy.linalg.matrix_rank`` in
        float64; ``certified_rank``, a proved lower bound on the exact rank; and
        ``bits``, the precision of the proof.

    Examples
    --------
    >>> trials = rank_experiment(n_hidden=30, n_features=1, n_trials=3, rng=0)
    >>> trials["certified_rank"].tolist()
    [30, 30, 30]
    >>> bool(trials["numerical_rank"].max() < 20)
    True
    """
    n_hidden = check_integer("n_hidden", n_hidden, least=1)
    n_features = check_integer("n_features", n_features, least=1)
    n_trials = check_integer("n_trials", n_trials, least=1)
    weight_scale = check_number("weight_scale", weight_scale)
    if n_hidden > MAX_HIDDEN:
        raise ValueError(
            f"n_hidden must be at most {MAX_HIDDEN:,}, because a proof's time grows as "
            f"its cube; got {n_hidden:,}."
        )
    check_proof_fits(n_hidden, n_features, n_hidden)
    generator = check_rng(rng)

    rows = []
    for _ in range(n_trials):
        X = generator.uniform(-1, 1, (n_hidden, n_features))
        layer_seed = int(generator.integers(2**32))
        weights, biases = draw_layer(n_features, n_hidden, weight_scale, layer_seed)
        proof = certify_rank(
            X, weights, biases, activation=activation, max_bits=max_bits
        )
        H = hidden_matrix(X, weights, biases, activation)
        rows.append((int(np.linalg.matrix_rank(H)), proof.rank, proof.bits))
    return pd.DataFrame(rows, columns=OUTCOMES)


def load_ranks(path: str | PathLike[str] | None = None) -> pd.DataFrame:
    """Load the random-rank experiment that ``make study`` stored.

    Parameters
    ----------
    path : path-like or None, default=None
        A table written by ``scripts/certify_ranks.py``. None is the one stored with the package.

    Returns
    -------
    pandas.DataFrame
        A row per draw. ``activation``, ``n_features``, ``n_hidden``, ``weight_scale``,
        ``max_bits`` and ``seed`` are the arguments with which one trial of
        :func:`rank_experiment` repeats it, the seed as `rng`. ``numerical_rank``,
        ``certified_rank`` and ``bits`` are its results. ``format`` numbers the table's
        layout, and the ``*_version`` columns name the software.

    Examples
    --------
    >>> ranks = load_ranks()
    >>> bool((ranks["certified_rank"] == ranks["n_hidden"]).all())
    True
    """
    source = STORED if path is None else Path(path)
    return read_stored(source, RANKS_FORMAT, [*SETTINGS, *OUTCOMES])
