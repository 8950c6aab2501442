"""What every ELM estimator shares: checked arguments, a frozen layer, a linear output."""

from typing import Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from svmelm._checks import (
    Seed,
    check_choice,
    check_integer,
    check_memory,
    check_number,
    check_sample_weight,
    warn,
)
from svmelm.elm._activations import ACTIVATIONS
from svmelm.elm._blocks import Layer, Rows, block_slices, fill_hidden
from svmelm.elm._hidden import draw_layer, hidden_matrix
from svmelm.elm._ridge import DEFAULT_RCOND, LeastSquares
from svmelm.elm._routes import OutputLayer, is_small, output_weights, solve, solve_again
from svmelm.elm._width import JUDGED_ROWS, MOST_NODES, narrowed

# float32 inputs are not copied whole: each block becomes float64 when it is used.
INPUTS: dict[str, Any] = {"dtype": [np.float64, np.float32], "accept_sparse": "csr"}
FIXED_IN_A_STREAM = (
    "n_hidden",
    "activation",
    "alpha",
    "weight_scale",
    "bias_scale",
    "fit_intercept",
)


class Start(NamedTuple):
    layer: Layer
    problem: LeastSquares
    drawn: Layer  # the default width keeps only the first of these nodes


class Network(BaseEstimator):
    """A frozen layer and a linear output."""

    activation: str
    bias_scale: float | None
    fit_intercept: bool
    random_state: Seed

    def hidden_matrix(self, X: ArrayLike) -> np.ndarray:
        """Return the hidden nodes' outputs.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Inputs.

        Returns
        -------
        H : ndarray of shape (n_samples, n_hidden)
            The network's output is ``H @ beta_ + intercept_``.
        """
        inputs = self._check_inputs(X)
        size = 2 * inputs.shape[0] * len(self.biases_)
        check_memory(size, "The hidden matrix", "Ask for fewer rows at a time.")
        return hidden_matrix(inputs, *self._layer)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    @property
    def _layer(self) -> Layer:
        return self.weights_, self.biases_, self._activation

    def _check_inputs(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "beta_")
        return validate_data(self, X, reset=False, **INPUTS)

    def _check_parameters(self) -> None:
        raise NotImplementedError

    def _training_rows(
        self, X: ArrayLike, y: ArrayLike, sample_weight: Any, **options: Any
    ) -> tuple[Rows, bool]:
        """Check everything. The second result says whether the output is one flat column."""
        self._check_parameters()
        inputs, y = validate_data(self, X, y, multi_output=True, **INPUTS, **options)
        targets = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
        return weighted_rows(inputs, targets, sample_weight), targets.ndim == 1

    def _keep(self, layer: Layer, output: OutputLayer, offset: Any, flat: bool) -> None:
        self.weights_, self.biases_, self._activation = layer
        intercept = output.intercept + offset
        self.beta_ = output.beta[:, 0] if flat else output.beta
        self.intercept_ = float(intercept[0]) if flat else intercept
        self.n_hidden_, self.rank_ = len(self.biases_), output.rank

    def _output(self, X: ArrayLike) -> np.ndarray:
        inputs = self._check_inputs(X)
        output = np.empty((inputs.shape[0], *self.beta_.shape[1:]))
        for some in block_slices(len(output), self._layer):
            H = np.empty((len(output[some]), len(self.beta_)), order="F")
            output[some] = fill_hidden(H, inputs[some], self._layer) @ self.beta_
        output += self.intercept_
        return output


class IncrementalNetwork(Network):
    """A network of one width and one penalty, to which more rows can be added."""

    n_hidden: int | None
    weight_scale: float
    alpha: float
    rcond: float | None
    _timed = False  # a comparison sets it, to be fair to the machine

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Draw the hidden layer and solve for the output weights.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Inputs.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            A regressor's targets, or one column of a classifier's labels, of any type.
        sample_weight : array-like of shape (n_samples,), optional
            Multiplies each row's squared error, so a whole number repeats the row.
        """
        rows, flat = self._training_rows(X, y, sample_weight)  # all the checks

        # Step 1: draw the hidden layer at random, and freeze it.
        start = self._draw_layer(rows)
        if is_small(rows, start.problem):
            # Step 2: the hidden matrix, H[i, j] = g(a_j . x_i + b_j).
            H = hidden_matrix(rows.X, *start.layer)
            # Step 3: least squares, beta = H^+ y.
            output = output_weights(H, rows, start.problem)
        else:  # the same beta, by a route that suits a large H
            output = solve(rows, start.layer, start.problem)
        return self._store(start, rows, output, flat)

    def _check_parameters(self) -> None:
        check_choice("activation", self.activation, ACTIVATIONS)
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        check_number("weight_scale", self.weight_scale)
        if self.bias_scale is not None:
            check_number("bias_scale", self.bias_scale, zero_allowed=True)
        if self.n_hidden is not None:
            check_integer("n_hidden", self.n_hidden, least=1)
        check_number("alpha", self.alpha, zero_allowed=True)
        if self.rcond is not None:
            check_number("rcond", self.rcond, zero_allowed=True, below=1)

    def _draw_layer(self, rows: Rows, drawn: Layer | None = None) -> Start:
        """The layer, and the least-squares problem that it leaves to be solved.

        A stream that starts again passes the layer that it has `drawn`.
        """
        (N, n), L = rows.X.shape, int(self.n_hidden or MOST_NODES)
        if L > MOST_NODES:
            size = L * (2 * n + 3 * min(N, L))
            check_memory(size, f"An ELM with n_hidden={L:,}", "Use fewer nodes.")
        if drawn is None:
            weights, biases = draw_layer(
                n, L, self.weight_scale, self.random_state, self.bias_scale
            )
            drawn = weights, biases, self.activation
            warn_if_saturated(rows.X, drawn)
        layer = narrowed(drawn, rows) if self.n_hidden is None else drawn

        alpha, intercept = float(self.alpha), bool(self.fit_intercept)
        tau = DEFAULT_RCOND if self.rcond is None or alpha > 0 else self.rcond
        offset = intercept * np.average(rows.Y, axis=0, weights=rows.sample_weight)
        problem = LeastSquares(
            len(layer[1]), alpha, intercept, tau, offset, self._timed
        )
        return Start(layer, problem, drawn)

    def _store(self, start: Start, rows: Rows, output: OutputLayer, flat: bool) -> Self:
        self._keep(start.layer, output, start.problem.offset, flat)
        self._start, self._started_with = start, self.get_params()
        # For partial_fit: the triangle, or the rows while they are few.
        self._summary: Rows | np.ndarray
        may_widen = self.n_hidden_ < len(start.drawn[1]) and len(rows.Y) < JUDGED_ROWS
        if output.triangle is None or may_widen:
            self._summary = Rows(rows.X.copy(), rows.Y.copy(), rows.sample_weight)
        else:
            self._summary = output.triangle
        return self

    def _partial_fit(self, rows: Rows, flat: bool) -> Self:
        drawn = None
        if hasattr(self, "beta_"):
            self._check_chunk(rows)
            if not isinstance(self._summary, Rows):
                return self._add_to_triangle(self._summary, rows)
            rows, flat = _joined(self._summary, rows), self.beta_.ndim == 1
            drawn = self._start.drawn
        start = self._draw_layer(rows, drawn)
        output = solve(rows, start.layer, start.problem, more_to_come=True)
        return self._store(start, rows, output, flat)

    def _add_to_triangle(self, triangle: np.ndarray, rows: Rows) -> Self:
        problem = self._start.problem
        if problem.alpha == 0:  # the cutoff may change, as the triangle is whole
            tau = DEFAULT_RCOND if self.rcond is None else self.rcond
            problem = problem._replace(tau=tau)
        output = solve_again(triangle, rows, self._layer, problem)
        self._keep(self._layer, output, problem.offset, self.beta_.ndim == 1)
        self._summary = cast(np.ndarray, output.triangle)
        return self

    def _check_chunk(self, rows: Rows) -> None:
        for name in FIXED_IN_A_STREAM:
            if (now := getattr(self, name)) != (first := self._started_with[name]):
                raise ValueError(
                    f"{name} changed from {first!r} to {now!r} since the first chunk. "
                    "Call fit to start again."
                )
        if (width := rows.Y.shape[1]) != (before := np.size(self.intercept_)):
            raise ValueError(f"y has {width} columns, but earlier chunks had {before}.")


def weighted_rows(X: np.ndarray, y: np.ndarray, sample_weight: Any) -> Rows:
    """Return the rows whose weight is not zero."""
    if sample_weight is None:
        return Rows(X, y.reshape(len(y), -1), np.ones(len(y)))
    rows = Rows(X, y.reshape(len(y), -1), check_sample_weight(sample_weight, len(y)))
    used = rows.sample_weight > 0
    return rows if used.all() else Rows(*(part[used] for part in rows))


def warn_if_saturated(X: Any, layer: Layer) -> None:
    """Warn if unscaled inputs push most hidden outputs onto g's flat tails."""
    weights, biases, activation = layer
    sample = X[:: 1 + X.shape[0] // 200]
    # Steep nodes on standardised inputs are the user's choice, not a mistake.
    if (
        activation in ("sigmoid", "tanh", "step")
        and (abs(sample) > 5).sum(axis=0).max() >= 0.5 * sample.shape[0]
        and np.mean(np.abs(sample @ weights + biases) > 10) > 0.5
    ):
        warn(
            f"Most hidden units saturate, because the inputs reach "
            f"{max(X.max(), -X.min()):.6g}. Scaling the inputs cures this: use "
            "make_pipeline(StandardScaler(), model)."
        )


def _joined(first: Rows, second: Rows) -> Rows:
    inputs = [first.X, second.X]
    if any(map(sparse.issparse, inputs)):
        X = sparse.vstack([sparse.csr_array(part) for part in inputs], format="csr")
    else:
        X = np.vstack(inputs)
    weights = np.concatenate([first.sample_weight, second.sample_weight])
    return Rows(X, np.vstack([first.Y, second.Y]), weights)
