"""Set predicted_svr_risk beside real fits, and store the table "svr-curves".

The chapter "Predicting the learning curve" reads it. This takes about two minutes.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd

from svmelm import SVR
from svmelm.datasets import make_friedman, make_sinc
from svmelm.study._stored.load import RESULTS
from svmelm.study._stored.resume import TABLE_FORMAT
from svmelm.theory import predicted_support_share, predicted_svr_risk

SEED = 0
SIZES = [20, 100, 300, 1000, 3000]


@dataclass(frozen=True)
class Problem:
    name: str
    make: Callable[..., tuple[np.ndarray, np.ndarray]]
    target: Callable[..., np.ndarray]  # of the inputs that matter, which come first
    box: tuple[float, float]
    n_inputs: int
    n_relevant: int
    degree: int  # the modes beyond this total degree count as never learned
    noise: float
    gamma: float
    C: float
    repeats: tuple[int, ...]  # at each size; with few modes the error varies more


def sinc(x: np.ndarray) -> np.ndarray:
    return np.sinc(x / np.pi)


def friedman(*x: np.ndarray) -> np.ndarray:
    wave = 10 * np.sin(np.pi * x[0] * x[1])
    return wave + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]


PROBLEMS = [
    Problem(
        "SinC",
        make_sinc,
        sinc,
        box=(-10, 10),
        n_inputs=1,
        n_relevant=1,
        degree=40,
        noise=0.1,
        gamma=0.05,
        C=1,
        repeats=(300, 200, 150, 100, 75),
    ),
    Problem(
        "Friedman 1",
        make_friedman,
        friedman,
        box=(0, 1),
        n_inputs=10,
        n_relevant=5,
        degree=6,
        noise=1,
        gamma=0.25,
        C=100,
        repeats=(100, 40, 20, 10, 6),
    ),
]
SETTINGS = {  # C over the problem's own, and epsilon over the noise
    "small C": (0.1, 0.2),
    "middle C": (1, 0.6),
    "large C": (10, 1),
    "wide tube": (1, 4),
}


@cache
def spectrum(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """The modes of the centred kernel and the intercept, by quadrature.

    On a box the Gaussian kernel is a product of one kernel for each input, so its modes
    are products of their modes.
    """
    nodes, weights = np.polynomial.legendre.leggauss(problem.degree + 8)
    x, root = np.interp(nodes, [-1, 1], problem.box), np.sqrt(weights / 2)
    K = np.exp(-problem.gamma * np.subtract.outer(x, x) ** 2)
    values, U = np.linalg.eigh(np.outer(root, root) * K)
    values, project = values[::-1].clip(0), root[:, None] * U[:, ::-1]
    means = project.sum(axis=0)

    n, relevant = problem.n_inputs, problem.n_relevant
    tensor = problem.target(*np.meshgrid(*[x] * relevant, indexing="ij"))
    for _ in range(relevant):
        tensor = np.tensordot(tensor, project, axes=(0, 0))
    shares = combinations_with_replacement(range(n + 1), problem.degree)
    index = np.array([np.bincount(share, minlength=n + 1)[:n] for share in shares])
    eigenvalues, one = values[index].prod(axis=1), means[index].prod(axis=1)
    c = tensor[*index[:, :relevant].T] * means[index[:, relevant:]].prod(axis=1)
    beyond = max(np.sum(tensor**2) - c @ c, 0)

    # Centring mixes only the modes whose mean is not zero.
    mixed = np.abs(one) > 1e-10
    centre = np.eye(mixed.sum()) - np.outer(one[mixed], one[mixed])
    eigenvalues[mixed], U = np.linalg.eigh((centre * eigenvalues[mixed]) @ centre)
    c[mixed] = U.T @ centre @ c[mixed]
    return np.r_[np.inf, eigenvalues.clip(0), 0], np.r_[0, c, np.sqrt(beyond)]


def measure(
    problem: Problem, svr: SVR, N: int, distribution: str
) -> Iterator[tuple[float, float]]:
    """Each repeat's excess risk and share of support vectors."""
    rng = np.random.default_rng([SEED, N])
    for _ in range(problem.repeats[SIZES.index(N)]):
        X, y = problem.make(N + 1000, rng=rng)
        if distribution == "gaussian":
            noise = rng.normal(0, problem.noise, N)
        else:
            noise = rng.laplace(0, problem.noise / np.sqrt(2), N)
        svr.fit(X[:N], y[:N] + noise)
        yield np.mean((svr.predict(X[N:]) - y[N:]) ** 2), len(svr.support_) / N


def row(problem: Problem, distribution: str, setting: str, N: int) -> dict[str, object]:
    C, epsilon = np.multiply(SETTINGS[setting], [problem.C, problem.noise])
    tube = {"epsilon": epsilon, "noise": problem.noise, "distribution": distribution}
    predicted = predicted_svr_risk(*spectrum(problem), N, C=C, **tube)
    svr = SVR(C=C, epsilon=epsilon, gamma=problem.gamma)
    risks, shares = np.transpose(list(measure(problem, svr, N, distribution)))
    return {
        "problem": problem.name,
        "distribution": distribution,
        "setting": setting,
        "N": N,
        "gamma": problem.gamma,
        "C": C,
        "epsilon": epsilon,
        "noise": problem.noise,
        "repeats": len(risks),
        "predicted": predicted,
        "measured": risks.mean(),
        "standard_error": risks.std(ddof=1) / np.sqrt(len(risks)),
        "predicted_share": predicted_support_share(float(predicted), **tube),
        "measured_share": shares.mean(),
        "format": TABLE_FORMAT,
    }


if __name__ == "__main__":
    # The wide tube is meant to be too wide, and on 20 rows it sometimes holds them all.
    warnings.filterwarnings("ignore", "epsilon=.* covers the targets")
    cases = product(PROBLEMS, ["gaussian", "laplace"], SETTINGS, SIZES)
    table = pd.DataFrame(row(*case) for case in cases)
    table.to_csv(RESULTS / "svr-curves.csv", index=False, float_format="%.5g")
