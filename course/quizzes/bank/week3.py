"""Shattering, and the VC dimensions of the two machines."""

from math import ceil, comb, log, log2, sqrt

from quizzes._questions import Numerical, Slip, numerical


def _sauer(N: int, d: int) -> int:
    return sum(comb(N, k) for k in range(d + 1))


@numerical("shattering", N=range(5, 12))
def arcs_of_a_circle(N: int) -> Numerical:
    return Numerical(
        f"""A classifier labels one arc of a circle positive, and the rest negative. The
        arc may be empty, or the whole circle. How many labellings of {N} distinct points
        on the circle can such classifiers give?""",
        N * (N - 1) + 2,
        "A labelling with both signs is fixed by the gaps where its arc starts and ends.",
        f"There are {N} times {N - 1} such pairs of gaps, and two constant labellings.",
        [
            Slip(
                "An arc is an interval",
                comb(N + 1, 2) + 1,
                "An arc can wrap around from the last point to the first.",
            ),
            Slip("Constant labellings do not count", N * (N - 1), "They do: add two."),
            Slip(
                "Sauer's lemma is an equality",
                _sauer(N, 3),
                "It is only an upper bound, and arcs do not reach it.",
            ),
        ],
    )


@numerical("shattering", N=(10, 11, 12), count=(100, 150, 250, 350, 450, 600))
def least_dimension(N: int, count: int) -> Numerical:
    d = next(d for d in range(N) if _sauer(N, d) >= count)
    return Numerical(
        f"""A class gives exactly {count} different labellings to some {N} points. What is
        the smallest VC dimension that such a class can have?""",
        d,
        r"""Sauer's lemma allows at most $\sum_{k=0}^d \binom{N}{k}$ labellings, and the
        labellings with at most $d$ positive points reach that number.""",
        f"It is {_sauer(N, d - 1)} for $d = {d - 1}$, and {_sauer(N, d)} for $d = {d}$.",
        [
            Slip(
                "Dimension d allows only 2 to the d labellings",
                ceil(log2(count)),
                "That is the count on d points. More points have more labellings.",
            ),
            Slip(
                "Sauer's lemma is a lower bound",
                d - 1,
                "That dimension allows fewer labellings than were seen.",
            ),
        ],
    )


@numerical("elm-vc-dimension", exam=True, N=(7, 8, 9), L=(3, 4, 5))
def chance_of_a_perfect_fit(N: int, L: int) -> Numerical:
    count = 2 * _sauer(N - 1, L - 1)
    return Numerical(
        f"""An ELM has {L} frozen nodes and no intercept. On {N} points, every {L} rows of
        its hidden matrix are independent. Each point is labelled by a fair coin. What is
        the probability that some output weights classify all the points correctly?""",
        count / 2**N,
        r"Cover's count is $2 \sum_{k=0}^{L-1} \binom{N-1}{k}$.",
        f"That is {count} of the {2**N} labellings.",
        [
            Slip(
                "Beyond the VC dimension nothing can be fitted",
                0,
                "Some labelling cannot be fitted, but many can.",
            ),
            Slip(
                "Sauer's lemma is an equality",
                _sauer(N, L) / 2**N,
                "It is an upper bound. Cover's count is exact.",
            ),
            Slip(
                "Every classifier has an intercept",
                2 * _sauer(N - 1, L) / 2**N,
                "That is the count for one more feature.",
            ),
        ],
    )


@numerical("elm-vc-dimension", exam=True, n=(2, 3, 4), m=(5, 6, 8), linear=(7, 9, 10))
def mixed_layer(n: int, m: int, linear: int) -> Numerical:
    return Numerical(
        rf"""A frozen layer on all of $\mathbb{{R}}^{n}$ has {m} sigmoid nodes
        $g(a_j^\top x + b_j)$ and {linear} nodes $a_j^\top x + b_j$ with no activation,
        all drawn independently from a density. For three of the sigmoid nodes, the node
        $g(-a_j^\top x - b_j)$ is added too. The sigmoid is $g(t) = 1 / (1 + e^{{-t}})$.
        What is the ELM's VC dimension, with probability one?""",
        m + n + 1,
        "The VC dimension is the dimension of the span of the nodes.",
        f"""The affine nodes span {n + 1} dimensions, with the constants. As
        $g(-t) = 1 - g(t)$, the last three add nothing to those and the {m} sigmoids.""",
        [
            Slip(
                "The VC dimension is always the number of nodes",
                m + linear + 3,
                "Only independent nodes count.",
            ),
            Slip(
                "Different nodes are independent",
                m + n + 4,
                "A sigmoid and its mirror image add up to a constant.",
            ),
            Slip(
                "A bias adds no dimension",
                m + n,
                "The affine nodes also span the constants.",
            ),
        ],
    )


@numerical("elm-vc-dimension", levels=(3, 5), flags=(2, 3), L=(50, 64, 100))
def finite_domain(levels: int, flags: int, L: int) -> Numerical:
    return Numerical(
        f"""An input consists of a dose, which takes {levels} values, and {flags} flags,
        each 0 or 1. Every combination can occur, and nothing else. An ELM has {L} sigmoid
        nodes drawn from a density. What is its VC dimension on this domain, with
        probability one and in exact arithmetic?""",
        levels * 2**flags,
        "Random nodes shatter any fixed set of at most $L$ distinct points.",
        f"The domain has only {levels} times {2**flags} points.",
        [
            Slip(
                "The VC dimension is always the number of nodes",
                L,
                "The domain does not have that many points to shatter.",
            ),
            Slip(
                "An ELM is linear in its inputs",
                flags + 2,
                "That is the VC dimension of hyperplanes in the inputs.",
            ),
        ],
    )


@numerical("elm-vc-dimension", used=(3, 4, 5), zeros=(1, 2))
def labellings_ruled_out(used: int, zeros: int) -> Numerical:
    N, c = used + zeros, (2, -1, 3, -2, 1)[:used] + (0,) * zeros
    return Numerical(
        rf"""A hidden matrix with {N} rows has rank {N - 1}, and $H^\top c = 0$ for
        $c = {c}$. For how many labellings $y$, with entries $\pm 1$, is there no $\beta$
        with $y_i (H\beta)_i > 0$ for all $i$?""",
        2 ** (zeros + 1),
        """The outputs can be any vector orthogonal to $c$. So a labelling fails exactly
        when the products $c_i y_i$ that are not zero all have one sign.""",
        f"There are two such signs, and {2**zeros} ways to label the points with $c_i = 0$.",
        [
            Slip(
                "An obstacle rules out one labelling and its opposite",
                2,
                "Where c is zero, either label fails.",
            ),
            Slip(
                "Losing a dimension loses half the labellings",
                2 ** (N - 1),
                "Most patterns of signs still occur in the hyperplane.",
            ),
        ],
    )


@numerical("svm-vc-dimension", n=(3, 4, 5, 6), p=(3, 4))
def kernel_of_two_degrees(n: int, p: int) -> Numerical:
    top = comb(n + p - 1, p)
    return Numerical(
        rf"""An SVM on all of $\mathbb{{R}}^{n}$ has the kernel
        $x^\top z + (x^\top z)^{p}$ and an intercept, and no limit on the norm of its
        weights. What is its VC dimension?""",
        n + top + 1,
        f"Count the monomials of degree 1 and of degree {p}, and add the constant.",
        f"There are {n} and {top} of them.",
        [
            Slip(
                "A polynomial kernel has all lower degrees",
                comb(n + p, p),
                "This one lacks the degrees between its two terms.",
            ),
            Slip(
                "Every feature is a dimension",
                n + n**p + 1,
                "Products that differ only in order are the same function.",
            ),
            Slip("The intercept adds nothing", n + top, "No feature here is constant."),
        ],
    )


@numerical("svm-vc-dimension", a=(2, 3), b=(4, 5), c=(6, 8, 10))
def margin_of_shattering(a: int, b: int, c: int) -> Numerical:
    square = 1 / a**2 + 1 / b**2 + 1 / c**2
    return Numerical(
        f"""Planes through the origin shatter the points $({a}, 0, 0)$, $(0, {b}, 0)$ and
        $(0, 0, {c})$. What is the largest margin, the distance from the plane to the
        nearest point, with which every labelling can be realised?""",
        1 / sqrt(square),
        r"Find the shortest $w$ with $y_i w^\top x_i \ge 1$. The margin is 1 over its norm.",
        f"Its entries have sizes 1/{a}, 1/{b} and 1/{c}, whatever the labels.",
        [
            Slip(
                "The radius-margin bound is an equality",
                c / sqrt(3),
                "It is reached only if all three points lie at the radius.",
            ),
            Slip(
                "The best plane treats all axes alike",
                a / sqrt(3),
                "Turning the normal towards the nearest point does better.",
            ),
            Slip("The margin is the norm", sqrt(square), "It is the reciprocal."),
        ],
    )


@numerical("shattering", L=(10, 20, 30), N=(4000, 6000, 8000), error=(0.08, 0.15))
def guarantee_for_a_layer(L: int, N: int, error: float) -> Numerical:
    def capacity(d: int) -> float:
        return sqrt(2 * d * (1 + log(N / d)) / N)

    luck = sqrt(log(20) / (2 * N))
    return Numerical(
        rf"""An ELM has three inputs, {L} frozen random sigmoid nodes and no intercept. Its
        error rate on {N} independent training rows is {error}. What limit does the VC bound
        of the chapter on shattering put on its risk, with $\delta = 0.05$?""",
        error + capacity(L) + luck,
        r"""Add $\sqrt{2 d \ln(eN/d) / N}$ and $\sqrt{\ln(1/\delta) / (2N)}$ to the training
        error. The VC dimension $d$ is the number of nodes.""",
        f"The two terms are {capacity(L):.4g} and {luck:.4g}.",
        [
            Slip(
                "The VC dimension counts all parameters",
                error + capacity(5 * L) + luck,
                "Frozen weights and biases are not chosen to fit the labels.",
            ),
            Slip(
                "The generalisation gap is the risk",
                capacity(L) + luck,
                "That limits how far the risk can exceed the training error.",
            ),
            Slip(
                "A trained function counts as one function",
                error + luck,
                "That holds for a function fixed before the data.",
            ),
        ],
    )
