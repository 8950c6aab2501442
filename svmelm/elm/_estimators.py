"""The ELM regressor and classifier."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, MultiOutputMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import validate_data

from svmelm._checks import (
    ClassWeight,
    Seed,
    check_memory,
    check_sample_weight,
    class_weights,
)
from svmelm.elm._blocks import Rows
from svmelm.elm._network import INPUTS, IncrementalNetwork, Start, weighted_rows
from svmelm.elm._routes import OutputLayer


@dataclass(eq=False, repr=False)
class ELMRegressor(MultiOutputMixin, RegressorMixin, IncrementalNetwork):
    """Extreme learning machine for regression.

    Draws a hidden layer at random, freezes it, and finds the output weights that
    minimise ``|H beta + intercept - y|^2 + alpha |beta|^2``. The paper's basic ELM is
    ``ELMRegressor(n_hidden=L, fit_intercept=False)``. Scale the inputs first. Memory
    beyond the data does not grow with their number. Without a penalty, predictions
    outside the range of the training inputs can be wild.

    Parameters
    ----------
    n_hidden : int or None, default=None
        Number of hidden nodes, L. None means a quarter of the rows, up to 100, and
        fewer if the fit would then swing between the rows, as it does with one or two
        inputs that have tails. The rows' leverages decide that. Copies of a row count
        once, unless the rows recur ten times over.
    activation : {"sigmoid", "tanh", "sine", "relu", "step", "square"}, default="sigmoid"
        The nodes' function g. "step" is 1 for a positive argument and 0 otherwise.
    alpha : float, default=0.0
        Ridge penalty. Zero gives the least-squares solution of minimum norm.
    weight_scale : float, default=1.0
        Weights are uniform on ``[-weight_scale, weight_scale]``.
    bias_scale : float or None, default=None
        Biases are uniform on ``[-bias_scale, bias_scale]``. None means
        ``weight_scale``.
    fit_intercept : bool, default=True
        Whether to add a constant to the output. It is never penalised.
    rcond : float or None, default=None
        With ``alpha=0``, singular values of H up to ``rcond`` times the largest count
        as zero. None means 1e-13 at any number of rows, which is just above rounding
        noise. A positive ``alpha`` always uses 1e-13, on ``sqrt(sigma^2 + alpha)``.
    random_state : int, RandomState, Generator or None, default=None
        Seed of the hidden layer. For one seed, a narrower layer is the first columns
        of a wider one, and the two scales multiply the same draw.

    Attributes
    ----------
    n_hidden_ : int
        The number of nodes.
    weights_ : ndarray of shape (n_features, n_hidden)
        Hidden weights.
    biases_ : ndarray of shape (n_hidden,)
        Hidden biases.
    beta_ : ndarray of shape (n_hidden,) or (n_hidden, n_outputs)
        Output weights, one for each hidden node. To rank the inputs, use
        ``sklearn.inspection.permutation_importance``.
    intercept_ : float or ndarray of shape (n_outputs,)
        Zero unless ``fit_intercept``.
    rank_ : int
        Number of singular directions that the cutoff kept. With ``alpha=0`` this is the
        numerical rank of H, centred if there is an intercept. A penalty lifts every
        direction above the cutoff, unless it is as small as rounding error.

    Examples
    --------
    >>> import numpy as np
    >>> from svmelm import ELMRegressor
    >>> X = np.linspace(-1, 1, 50)[:, None]
    >>> model = ELMRegressor(random_state=0).fit(X, X[:, 0] ** 2)
    >>> model.predict([[0.5]]).round(3)
    array([0.25])
    """

    n_hidden: int | None = None
    _: KW_ONLY
    activation: str = "sigmoid"
    alpha: float = 0.0
    weight_scale: float = 1.0
    bias_scale: float | None = None
    fit_intercept: bool = True
    rcond: float | None = None
    random_state: Seed = None

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Add rows to those of earlier calls, ``fit`` included.

        Up to rounding, the result is that of one ``fit`` on all the rows so far. The
        default width follows the rows until it is 100 or they number 2,000, and then
        stays as it is.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            A chunk of inputs, of any size.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            Its targets.
        sample_weight : array-like of shape (n_samples,), optional
            As in :meth:`ELMRegressor.fit`.
        """
        first = not hasattr(self, "beta_")
        return self._partial_fit(*self._training_rows(X, y, sample_weight, reset=first))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the predictions, of shape (n_samples,) or (n_samples, n_outputs)."""
        return self._output(X)


@dataclass(eq=False, repr=False)
class ELMClassifier(ClassifierMixin, IncrementalNetwork):
    """Extreme learning machine for classification.

    Regresses on one column per class, +1 for that class and -1 for the others, and
    predicts the class with the largest output. Two classes need only the column of
    ``classes_[1]``. The other parameters are those of :class:`ELMRegressor`.

    Parameters
    ----------
    class_weight : dict, "balanced" or None, default=None
        A factor on the sample weights of each class. "balanced" gives every class the
        same total weight, and cannot be used with ``partial_fit``. No weight matters
        to a fit that interpolates, so use a penalty or fewer nodes than rows.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    beta_ : ndarray of shape (n_hidden,) for two classes, else (n_hidden, n_classes)
        Output weights. They, and ``n_hidden_``, ``weights_``, ``biases_``,
        ``intercept_`` and ``rank_``, are as in :class:`ELMRegressor`.

    Examples
    --------
    >>> from svmelm import ELMClassifier
    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> y = ["same", "differ", "differ", "same"]
    >>> ELMClassifier(n_hidden=4, random_state=0).fit(X, y).predict(X).tolist()
    ['same', 'differ', 'differ', 'same']
    """

    n_hidden: int | None = None
    _: KW_ONLY
    activation: str = "sigmoid"
    alpha: float = 0.0
    weight_scale: float = 1.0
    bias_scale: float | None = None
    fit_intercept: bool = True
    rcond: float | None = None
    class_weight: ClassWeight = None
    random_state: Seed = None

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Add rows to those of earlier calls, ``fit`` included.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_samples, n_features)
            A chunk of inputs, of any size.
        y : array-like of shape (n_samples,)
            Its labels. A chunk need not hold every class.
        classes : array-like of shape (n_classes,), optional
            Every label that will ever occur. The first call needs it.
        sample_weight : array-like of shape (n_samples,), optional
            As in :meth:`ELMRegressor.fit`.
        """
        if isinstance(self.class_weight, str):
            raise ValueError(
                f"class_weight={self.class_weight!r} cannot be used with partial_fit, "
                "which has not seen all the labels. Pass a dict of weights."
            )
        first = not hasattr(self, "beta_")
        if first and classes is None:
            raise ValueError("classes must be passed on the first call to partial_fit.")
        known = self.classes_ if classes is None else unique_labels(classes)
        if not first and not np.array_equal(known, self.classes_):
            raise ValueError(
                f"classes differs from the earlier {self.classes_.tolist()}."
            )
        checked = self._training_rows(X, y, sample_weight, reset=first, classes=known)
        return self._partial_fit(*checked)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the outputs: (n_samples,) for two classes, else a column per class."""
        return self._output(X)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the predicted labels, of shape (n_samples,)."""
        scores = self._output(X)
        winners = scores > 0 if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_[winners.astype(np.intp)]

    def _training_rows(
        self, X: ArrayLike, y: ArrayLike, sample_weight: Any, **options: Any
    ) -> tuple[Rows, bool]:
        """Check everything, and code the labels as columns of +1 and -1."""
        self._check_parameters()
        known = options.pop("classes", None)
        inputs, labels = validate_data(self, X, y, **INPUTS, **options)
        check_classification_targets(labels)
        classes = np.unique(labels) if known is None else known
        what = f"Coding {len(labels):,} rows in {len(classes):,} classes"
        check_memory(
            2 * len(labels) * len(classes), what, "Is y a number to regress on?"
        )
        member = labels[:, None] == classes
        if (unknown := labels[~member.any(axis=1)]).size:
            raise ValueError(
                f"y holds {np.unique(unknown).tolist()}, which is not among the classes "
                f"{classes.tolist()}."
            )
        codes = member.argmax(axis=1)
        weights = check_sample_weight(sample_weight, len(labels))
        totals = np.bincount(codes, weights, minlength=len(classes))
        weights *= class_weights(self.class_weight, classes, totals)[codes]
        signs = np.where(member[:, 1] if len(classes) == 2 else member, 1.0, -1.0)
        self._coded = classes
        return weighted_rows(inputs, signs, weights), signs.ndim == 1

    def _store(self, start: Start, rows: Rows, output: OutputLayer, flat: bool) -> Self:
        self.classes_: np.ndarray = self._coded  # only now, as a fit may fail
        return super()._store(start, rows, output, flat)
