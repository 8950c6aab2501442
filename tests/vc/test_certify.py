from fractions import Fraction
from math import comb

import flint
import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmelm.elm._activations import ACTIVATIONS
from svmelm.elm._hidden import hidden_matrix
from svmelm.vc import certify_rank
from svmelm.vc._certify import BALL_ACTIVATIONS

SMOOTH = ["sigmoid", "tanh", "sine"]
ORACLE = {
    "sigmoid": mpmath.sigmoid,
    "tanh": mpmath.tanh,
    "sine": mpmath.sin,
    "relu": lambda t: max(t, 0),
    "step": lambda t: int(t > 0),
    "square": lambda t: t**2,
}


def draw(n_points, n_features, n_hidden, seed=0):
    rng = np.random.default_rng(seed)
    shapes = [(n_points, n_features), (n_features, n_hidden), n_hidden]
    return [rng.uniform(-1, 1, shape) for shape in shapes]


def mpmath_rank(X, weights, biases, activation):
    """Singular values at 200 digits; none may lie near the cutoff."""
    with mpmath.workdps(200):
        H = mpmath.matrix(X.tolist()) * mpmath.matrix(weights.tolist())
        H += mpmath.ones(len(X), 1) * mpmath.matrix([biases.tolist()])
        singular = mpmath.svd_r(H.apply(ORACLE[activation]), compute_uv=False)
        assert not any(1e-180 < value < 1e-100 for value in singular)
        return sum(value > 1e-140 for value in singular)


@pytest.mark.parametrize("activation", list(ACTIVATIONS))
def test_balls_evaluate_the_activations_of_the_elm(activation):
    t = np.array([-30, -1.5, -1e-9, 0, 1e-9, 0.7, 30])
    balls = [float(BALL_ACTIVATIONS[activation](flint.arb(value))) for value in t]
    floats = hidden_matrix(t[:, None], np.ones((1, 1)), np.zeros(1), activation)
    np.testing.assert_allclose(balls, floats[:, 0], atol=1e-14)


@pytest.mark.parametrize("activation", ["relu", "step"])
def test_a_ball_across_the_kink_holds_both_sides(activation):
    ball = BALL_ACTIVATIONS[activation](flint.arb(0, 1))
    assert ball.contains(flint.arb(0)) and ball.contains(flint.arb(1))


@pytest.mark.parametrize("activation", ORACLE)
@pytest.mark.parametrize(
    "shape", [(1, 1, 1), (14, 1, 14), (9, 2, 5), (4, 2, 9), (8, 2, 8)]
)
def test_rank_agrees_with_mpmath(activation, shape):
    arrays = draw(*shape)
    expected = mpmath_rank(*arrays, activation)
    assert certify_rank(*arrays, activation=activation).rank == expected


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.data(), st.sampled_from(list(ORACLE)), st.integers(1, 5), st.integers(1, 5))
def test_rank_agrees_with_mpmath_on_a_coarse_lattice(
    data, activation, n_points, n_hidden
):
    def lattice(size):
        values = st.lists(st.integers(-2, 2), min_size=size, max_size=size)
        return np.array(data.draw(values)) / 2

    arrays = lattice(n_points)[:, None], lattice(n_hidden)[None], lattice(n_hidden)
    proof = certify_rank(*arrays, activation=activation, max_bits=256)
    assert proof.rank == mpmath_rank(*arrays, activation)


@pytest.mark.parametrize("activation", SMOOTH)
@pytest.mark.parametrize("max_bits", [53, 64, 100, 512])
def test_a_repeated_point_is_never_certified(activation, max_bits):
    X, weights, biases = draw(20, 1, 20)
    X[1] = X[0]
    proof = certify_rank(X, weights, biases, activation=activation, max_bits=max_bits)
    assert proof.rank <= 19
    assert proof.bits == max_bits
    if max_bits == 512:
        assert proof.rank == 19


@pytest.mark.parametrize(
    ("activation", "rank"), [("tanh", 6), ("sine", 6), ("sigmoid", 7)]
)
def test_mirrored_nodes_add_at_most_the_constant(activation, rank):
    X, weights, biases = draw(12, 2, 6)
    mirrored = np.hstack([weights, -weights]), np.hstack([biases, -biases])
    assert certify_rank(X, *mirrored, activation=activation).rank == rank


@pytest.mark.parametrize("n_features", [1, 2, 3, 4])
def test_squares_span_the_quadratics(n_features):
    proof = certify_rank(*draw(25, n_features, 20), activation="square")
    assert proof.rank == comb(n_features + 2, 2)


def test_the_rank_of_the_rounded_matrix_is_not_what_is_certified():
    arrays = draw(8, 1, 8)
    rounded = hidden_matrix(*arrays, "square")
    entries = [
        flint.fmpq(*Fraction(value).as_integer_ratio()) for value in rounded.flat
    ]
    assert flint.fmpq_mat(8, 8, entries).rank() == 8
    assert certify_rank(*arrays, activation="square").rank == 3


@pytest.mark.parametrize("shape", [(12, 2, 5), (5, 2, 12)])
def test_full_rank_is_found_behind_a_singular_leading_block(shape):
    X, weights, biases = draw(*shape)
    if len(X) > len(biases):
        X[:6] = X[0]
    else:
        weights[:, :6], biases[:6] = weights[:, :1], biases[0]
    assert certify_rank(X, weights, biases).rank == 5


def test_the_bound_grows_with_the_cap():
    arrays = draw(40, 1, 40)
    ranks = [certify_rank(*arrays, max_bits=bits).rank for bits in (64, 128, 1024)]
    assert 5 < ranks[0] < ranks[1] < ranks[2] == 40


def test_the_sum_inside_a_step_is_not_rounded():
    # In float64 1e30 + 1e-30 - 1e30 is zero, and the node is off.
    proof = certify_rank([[1e30, 1e-30]], [[1], [1]], [-1e30], activation="step")
    assert proof.rank == 1


@pytest.mark.parametrize("activation", ORACLE)
@pytest.mark.parametrize("scale", [1e-300, 1e3, 1e300])
@pytest.mark.parametrize("max_bits", [53, 4096])
def test_extreme_scales_stay_sound(activation, scale, max_bits):
    X, weights, biases = (scale * array for array in draw(4, 2, 4))
    X[3] = X[0]
    proof = certify_rank(X, weights, biases, activation=activation, max_bits=max_bits)
    assert proof.rank <= 3


def test_the_global_precision_is_restored():
    before = flint.ctx.prec
    assert certify_rank(*draw(20, 1, 20)).bits > before
    assert flint.ctx.prec == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [1.0, 2.0]}, "X must be a non-empty 2-D"),
        ({"X": np.empty((0, 1))}, "X must be a non-empty 2-D"),
        ({"X": [[np.nan]]}, "X contains NaN"),
        ({"X": [["a"]]}, "X must be an array of real numbers"),
        ({"X": [[1j]]}, "X must be an array of real numbers"),
        ({"X": [[1.0, 2.0]]}, "weights must have shape"),
        ({"weights": [[np.inf]]}, "weights contains NaN or infinity"),
        ({"biases": [1.0, 2.0]}, "weights must have shape"),
        ({"activation": "cube"}, "activation must be one of"),
        ({"max_bits": 10}, "max_bits"),
        ({"max_bits": 128.5}, "max_bits"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        certify_rank(**{"X": [[1.0]], "weights": [[1.0]], "biases": [0.0], **change})
