"""The regressor that chooses its own width, penalty and scale."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin

from svmelm._checks import Seed, check_choice, check_integer, check_memory, check_number
from svmelm.elm._activations import ACTIVATIONS
from svmelm.elm._blocks import Blocks, Layer
from svmelm.elm._hidden import draw_layer
from svmelm.elm._leave_one_out import leave_one_out_mse
from svmelm.elm._network import Network, warn_if_saturated
from svmelm.elm._ridge import LeastSquares
from svmelm.elm._routes import solve

DEFAULT_ALPHAS = (1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0)


@dataclass(eq=False, repr=False)
class ELMRegressorCV(MultiOutputMixin, RegressorMixin, Network):
    """Ridge ELM that chooses its width, penalty and scale by exact leave-one-out.

    Draws the widest layer once. At each scale it scores the first columns at every
    penalty, without refitting, and holds that whole hidden matrix in memory. The final
    model is the :class:`ELMRegressor` with the best settings and the same seed.

    Parameters
    ----------
    n_hidden : sequence of int, default=(10, 20, 50, 100, 200, 500)
        Widths to try.
    alphas : sequence of float, default=(1e-8, 1e-7, ..., 100.0)
        Penalties to try. Zero is allowed.
    weight_scale : float or sequence of float, default=(0.25, 1.0, 4.0, 16.0)
        Scales to try. The default suits standardised inputs. Each takes as long as
        all the widths and penalties together.
    activation, bias_scale, fit_intercept, random_state
        As in :class:`ELMRegressor`.

    Attributes
    ----------
    n_hidden_ : int
        The best width.
    alpha_ : float
        The best penalty.
    weight_scale_ : float
        The scale at which the widest layer does best.
    loo_mse_ : ndarray of shape (len(n_hidden), len(alphas))
        Mean squared leave-one-out error at that scale, averaged over outputs. It is
        ``inf`` where the formula is undefined: ``alpha=0`` and the fit interpolates a
        row whatever its target. Where ``alpha=0`` and the cutoff drops directions,
        those chosen on all the rows are held fixed.
    weights_, biases_, beta_, intercept_, rank_
        Those of the final model.

    Examples
    --------
    >>> import numpy as np
    >>> from svmelm import ELMRegressorCV
    >>> X = np.linspace(-3, 3, 40)[:, None]
    >>> model = ELMRegressorCV(n_hidden=(2, 20), alphas=(1e-6, 1.0), random_state=0)
    >>> model = model.fit(X, np.sin(X[:, 0]))
    >>> model.n_hidden_, model.alpha_, model.loo_mse_.shape
    (20, 1e-06, (2, 2))
    """

    n_hidden: Sequence[int] = (10, 20, 50, 100, 200, 500)
    _: KW_ONLY
    alphas: Sequence[float] = DEFAULT_ALPHAS
    activation: str = "sigmoid"
    weight_scale: float | Sequence[float] = (0.25, 1.0, 4.0, 16.0)
    bias_scale: float | None = None
    fit_intercept: bool = True
    random_state: Seed = None

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Score every width, penalty and scale, and fit the best.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            Inputs, two rows or more.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            Targets.
        sample_weight : array-like of shape (n_samples,), optional
            Multiplies each row's squared error, so a whole number repeats the row.
            Leave-one-out still leaves out whole rows, and averages with these weights.
        """
        rows, flat = self._training_rows(X, y, sample_weight, ensure_min_samples=2)
        if len(rows.Y) < 2:
            raise ValueError(
                "Leave-one-out needs two rows with a sample_weight above 0."
            )
        widths = np.array(self.n_hidden, dtype=np.intp, ndmin=1)
        alphas = np.array(self.alphas, dtype=np.float64, ndmin=1)
        scales = np.array(self.weight_scale, dtype=np.float64, ndmin=1)
        widest, fit_intercept = int(widths.max()), bool(self.fit_intercept)
        offset = fit_intercept * np.average(rows.Y, axis=0, weights=rows.sample_weight)
        rows = rows._replace(Y=rows.Y - offset)
        check_memory(
            widest * (3 * len(rows.Y) + 2 * rows.X.shape[1]),
            f"Leave-one-out on {len(rows.Y):,} rows and {widest:,} nodes",
            "Tune on fewer rows or nodes, then fit an ELMRegressor on all the rows.",
        )

        weights, biases = draw_layer(rows.X.shape[1], widest, 1.0, self.random_state)

        def layer_of(scale: float, width: int) -> Layer:
            bias_scale = scale if self.bias_scale is None else self.bias_scale
            nodes = scale * weights[:, :width], bias_scale * biases[:width]
            return *nodes, self.activation

        def errors_at(scale: float) -> np.ndarray:
            blocks = Blocks(rows, layer_of(scale, widest), fit_intercept)
            A, Y = np.hsplit(blocks.block(slice(None)), [fit_intercept + widest])
            return leave_one_out_mse(A, Y, widths, alphas, fit_intercept)

        warn_if_saturated(rows.X, layer_of(float(np.median(scales)), widest))
        mse = np.array([errors_at(scale) for scale in scales])
        mse /= rows.sample_weight.mean()
        if np.isinf(mse).all():
            raise ValueError(
                "Leave-one-out is undefined on the whole grid, because every fit "
                "interpolates. Add a positive alpha or a smaller n_hidden."
            )
        # The widest layer judges the scales. Among all the narrow ones, some steep layer
        # would fit a small sample by luck. The rest only break a tie.
        by_width = mse.min(axis=2)
        best = np.lexsort([by_width.min(axis=1), by_width[:, widths.argmax()]])[0]
        row, column = np.unravel_index(mse[best].argmin(), mse[best].shape)
        scale, alpha = float(scales[best]), float(alphas[column])
        width = int(widths[row])

        layer = layer_of(scale, width)
        problem = LeastSquares(width, alpha, fit_intercept)
        self._keep(layer, solve(rows, layer, problem), offset, flat)
        self.weight_scale_, self.alpha_, self.loo_mse_ = scale, alpha, mse[best]
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the predictions, of shape (n_samples,) or (n_samples, n_outputs)."""
        return self._output(X)

    def _check_parameters(self) -> None:
        check_choice("activation", self.activation, ACTIVATIONS)
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        if self.bias_scale is not None:
            check_number("bias_scale", self.bias_scale, zero_allowed=True)
        for width in self._grid("n_hidden"):
            check_integer("Each of n_hidden", width, least=1)
        for alpha in self._grid("alphas"):
            check_number("Each of alphas", alpha, zero_allowed=True)
        for scale in self._grid("weight_scale"):
            check_number("Each of weight_scale", scale)

    def _grid(self, name: str) -> np.ndarray:
        values = np.array(getattr(self, name), dtype=object, ndmin=1)
        if not values.size:
            raise ValueError(f"{name} must hold at least one value.")
        return values
