"""Support vector classification."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csc_array
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from .._checks import ClassWeight, Seed, class_weights
from ._base import DualMachine
from ._kernel import KernelChoice
from ._pairs import Pairs


@dataclass(eq=False, repr=False, kw_only=True)
class SVC(ClassifierMixin, DualMachine):
    """Support vector classification, one class against one.

    For each pair of classes, labelled +1 and -1, it minimises
    ``|w|^2 / 2 + C * sum(max(0, 1 - y f(x)))``. The pairs then vote.

    Parameters
    ----------
    kernel, C, gamma, degree, coef0, n_components, random_state
        As for :class:`SVR`.
    solver : {"auto", "smo", "interior-point", "libsvm"}, default="auto"
        As for :class:`SVR`, with the same limit on memory.
    tol : float, default=1e-3
        Largest violation of the KKT conditions.
    max_iter : int or None, default=None
        As for :class:`SVR`, for each pair of classes.
    class_weight : dict, "balanced" or None, default=None
        Multiplies ``C`` for each class. "balanced" gives all the same total weight.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels that have any weight, sorted.
    support_ : ndarray of shape (n_support,)
        Indices of the support vectors, class by class. With ``n_components`` the fit
        is a sum over the pivots, and these are the pivots.
    support_vectors_ : ndarray of shape (n_support, n_features)
        Those rows; empty for a precomputed kernel.
    n_support_ : ndarray of shape (n_classes,)
        How many each class has.
    dual_coef_ : ndarray of shape (n_classes - 1, n_support)
        Each support vector's coefficient against each other class. As in
        scikit-learn, the positive class is the second of two, but the first of each
        pair when there are more. With ``n_components`` it has a row for each pair.
    intercept_ : ndarray of shape (n_pairs,)
    duality_gap_ : float
        ``(primal - dual) / max(1, |primal|)``; the largest among the pairs. With
        ``n_components`` it is the gap of the approximate problem.
    solver_ : str
        The solver that finished the fit: "libsvm" only if it finished every pair.
    n_iter_ : ndarray of shape (n_pairs,)
    rank_, kernel_error_
        As for :class:`SVR`.

    Examples
    --------
    >>> from svmelm import SVC
    >>> X, y = [[0, 0], [1, 1], [0, 1], [1, 0]], ["same", "same", "differ", "differ"]
    >>> SVC(C=10).fit(X, y).predict([[0.9, 0.9], [0.1, 0.9]]).tolist()
    ['same', 'differ']
    """

    kernel: KernelChoice = "rbf"
    C: float = 1.0
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 0.0
    solver: str = "auto"
    tol: float = 1e-3
    max_iter: int | None = None
    class_weight: ClassWeight = None
    n_components: int | None = None
    random_state: Seed = None

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit to ``X`` of shape (n_samples, n_features) and ``y`` of (n_samples,).

        A row's weight multiplies its ``C``, so a whole number equals repeating the
        row. A sparse ``X`` is made dense.
        """
        inputs, labels, weights = self._validate(X, y, sample_weight)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        factors = class_weights(self.class_weight, classes, np.bincount(codes, weights))
        kept, codes_kept = np.unique(
            codes[weights * factors[codes] > 0], return_inverse=True
        )
        if len(kept) < 2:
            raise ValueError(
                "y holds only one class with any weight; a classifier needs two or more."
            )
        options = self._options()

        training = self._training(inputs, weights, factors[codes])
        pairs = Pairs(codes_kept, training.C)
        pairs.solve(training.K, options)
        violations, b, gaps = pairs.judge()

        self._report(training.K, pairs.solvers, violations.max(), gaps.max())
        sign = -1 if len(kept) == 2 else 1
        if training.nystrom is None:
            support = np.flatnonzero(pairs.d.any(axis=0))
            support = support[np.argsort(codes_kept[support], kind="stable")]
            self.dual_coef_ = sign * pairs.packed()[:, support]
            d = pairs.by_pair(self.dual_coef_, support)
        else:
            support, d = training.nystrom.expansion(sign * np.transpose(pairs.w))
            by_class = np.argsort(codes_kept[support], kind="stable")
            support, d = support[by_class], d[by_class]
            self.dual_coef_ = d.T
        self._store(training, support, d, sign * b)
        self.classes_, self.n_iter_ = classes[kept], pairs.n_iter
        counts = np.bincount(codes_kept[support], minlength=len(kept))
        self.n_support_ = counts.astype(np.int32)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Scores for the rows of ``X``, as scikit-learn's ``SVC`` gives them.

        For two classes this is ``f(x)``, of shape (n_samples,), positive for
        ``classes_[1]``. For more, of shape (n_samples, n_classes), it is each class's
        votes plus its summed decision values squeezed into (-1/3, 1/3).
        """
        votes, confidence = self._tally(X)
        if len(self.classes_) == 2:
            return confidence[:, 0]
        return votes + confidence / (3 * (np.abs(confidence) + 1))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with most votes for each row of ``X``; a tie goes to the first."""
        votes, confidence = self._tally(X)
        if len(self.classes_) == 2:
            return self.classes_[(confidence[:, 0] > 0).astype(int)]
        return self.classes_[votes.argmax(axis=1)]

    def _tally(self, X: ArrayLike) -> np.ndarray:
        """Each class's votes, and the sum of its decision values, for each row."""
        check_is_fitted(self)
        n_classes, tallies = len(self.classes_), []
        first, second = (
            csc_array((np.ones(len(k)), (np.arange(len(k)), k)), (len(k), n_classes))
            for k in np.triu_indices(n_classes, k=1)
        )
        lead, as_second = first - second, second.sum(axis=0)
        for values in self._decide(X):
            tallies.append([(values > 0) @ lead + as_second, values @ lead])
        return np.concatenate(tallies, axis=1)
