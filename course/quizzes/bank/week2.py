"""The extreme learning machine as least squares, and its tuning."""

from math import hypot, log

from quizzes._questions import Numerical, Slip, numerical


@numerical("elm-least-squares", far=(4, 5, 6), p=(3, 5, 7), q=(1, 2, 4))
def two_relu_nodes(far: int, p: int, q: int) -> Numerical:
    first = (q - (far - 1) * p) / (2 - far)
    second = p - 2 * first
    return Numerical(
        rf"""A basic ELM has the two nodes $\max(0, x)$ and $\max(0, x - 1)$, and no
        intercept. It is trained on the points $(2, {p})$ and $({far}, {q})$. What does
        it predict at $x = 0.5$?""",
        first / 2,
        rf"Solve $H\beta = y$, where $H$ has the rows $(2, 1)$ and $({far}, {far - 1})$.",
        rf"So $\beta = ({first:.4g}, {second:.4g})$, and $h(0.5) = (0.5, 0)$.",
        [
            Slip(
                "Linear in the weights means linear in the input",
                (first - second) / 2,
                "The second node is switched off at 0.5.",
            ),
            Slip(
                "The rows of H are nodes",
                (far * q - (far - 1) * p) / (2 - far) / 2,
                "Each row of H belongs to a sample.",
            ),
        ],
    )


@numerical("elm-least-squares", a=(0.2, 0.3, 0.4), b=(0.8, 0.9), y=(2, 3, 5, 7))
def shortest_weights(a: float, b: float, y: int) -> Numerical:
    square, inner = a**2 + b**2 + 0.01, 0.9 * a + 0.1 * b + 0.05
    return Numerical(
        f"""A basic ELM with three nodes and no intercept is trained by the pseudoinverse
        on a single sample, whose target is {y} and whose node outputs are
        $({a}, {b}, 0.1)$. What does it predict where they are $(0.9, 0.1, 0.5)$?""",
        y * inner / square,
        r"The shortest solution of $h^\top \beta = y$ is $\beta = y h / (h^\top h)$.",
        rf"Here $h^\top h = {square:g}$, and the two rows have inner product {inner:g}.",
        [
            Slip(
                "The shortest solution has equal weights",
                1.5 * y / (a + b + 0.1),
                "It is parallel to the row, so a node with a larger output gets more.",
            ),
            Slip(
                "The shortest solution is sparse",
                0.1 * y / b,
                "Using one node minimises the sum of sizes, not the Euclidean norm.",
            ),
            Slip(
                "The pseudoinverse is the transpose",
                y * inner,
                "Those weights do not fit the sample.",
            ),
        ],
    )


@numerical(
    "elm-least-squares", exam=True, top=(40, 50, 80), second=(2, 4, 5), c=(3, 6, 9)
)
def relative_cutoff(top: int, second: int, c: int) -> Numerical:
    return Numerical(
        rf"""A hidden matrix has the singular values {top}, {second}, 0.2 and 0.001. The
        targets' coefficients on the matching left singular vectors are 120, {c}, 1 and
        0.1. The pseudoinverse drops singular values below 0.01 times the largest. What
        is the norm of $\beta$?""",
        hypot(120 / top, c / second),
        "Divide each kept coefficient by its singular value. The results are orthogonal.",
        f"The cutoff is {top / 100:g}, which leaves {120 / top:g} and {c / second:g}.",
        [
            Slip(
                "The cutoff is absolute",
                hypot(120 / top, c / second, 5),
                "It is a fraction of the largest singular value, so 0.2 is dropped too.",
            ),
            Slip(
                "A small coefficient does no harm",
                hypot(120 / top, c / second, 5, 100),
                "That is the norm with no cutoff at all.",
            ),
            Slip(
                "Lengths add",
                120 / top + c / second,
                "Orthogonal parts add in their squares.",
            ),
        ],
    )


@numerical("tuning-an-elm", a=(5, 6, 8), b=(2, 3), alpha=(2, 4, 9, 12))
def degrees_of_freedom(a: int, b: int, alpha: int) -> Numerical:
    factors = [s**2 / (s**2 + alpha) for s in (a, b, 0.5)]
    return Numerical(
        rf"""An ELM with four nodes and no intercept minimises the sum of squared errors
        plus ${alpha} \beta^\top \beta$ on 20 samples. The singular values of $H$ are
        {a}, {b}, 0.5 and 0. What is the mean leverage of the samples?""",
        sum(factors) / 20,
        r"The leverages add up to the sum of $\sigma_k^2 / (\sigma_k^2 + \alpha)$.",
        f"That sum is {sum(factors):.4g}, and there are 20 samples.",
        [
            Slip(
                "Singular values are eigenvalues",
                sum(s / (s + alpha) for s in (a, b, 0.5)) / 20,
                "The penalty competes with the squares of the singular values.",
            ),
            Slip(
                "A penalty leaves a projection", 3 / 20, "That is the unpenalised fit."
            ),
            Slip("Each node is a degree of freedom", 4 / 20, "Use the filter factors."),
        ],
    )


@numerical("tuning-an-elm", h=(3, 4), y=(8, 9, 11), alpha=(2, 3, 5))
def left_out_residual(h: int, y: int, alpha: int) -> Numerical:
    total = 5 + h**2 + alpha
    residual, leverage = y - h * (5 + h * y) / total, h**2 / total
    return Numerical(
        rf"""An ELM has one node and no intercept, and minimises the sum of squared
        errors plus ${alpha} \beta^2$. On three samples the node's outputs are
        $(1, 2, {h})$ and the targets are $(1, 2, {y})$. What is the third sample's
        leave-one-out residual, target minus prediction?""",
        residual / (1 - leverage),
        "Divide the residual by one minus the leverage, or refit on the first two samples.",
        rf"""The residual is {residual:.4g} and the leverage is {leverage:.4g}. The refit
        has $\beta = 5/{5 + alpha}$.""",
        [
            Slip(
                "One sample hardly moves a fit",
                residual,
                "That is the residual of the fit that saw the sample.",
            ),
            Slip(
                "Leverage ignores the penalty",
                residual / (1 - h**2 / (5 + h**2)),
                "The penalty is in the hat matrix too.",
            ),
            Slip(
                "A refit needs no penalty", y - h, "The refit keeps the same penalty."
            ),
        ],
    )


@numerical(
    "elm-least-squares",
    exam=True,
    s=(3, 4),
    c=(5, 6, 7),
    rest=(2, 3, 5),
    alpha=(2, 3, 6),
)
def training_error_of_ridge(s: int, c: int, rest: int, alpha: int) -> Numerical:
    first, second = c * alpha / (s**2 + alpha), 3 * alpha / (1 + alpha)
    return Numerical(
        rf"""A hidden matrix with two columns has the singular values {s} and 1. The
        targets have the coefficients {c} and 3 on its left singular vectors, and
        $y^\top y = {c**2 + 9 + rest}$. An ELM with no intercept minimises the sum of
        squared errors plus ${alpha} \beta^\top \beta$. What is that sum of squared
        errors, without the penalty?""",
        first**2 + second**2 + rest,
        r"""The residual keeps the share $\alpha / (\sigma_k^2 + \alpha)$ of each
        coefficient, and all that lies outside the columns' span.""",
        f"That makes ${first:.4g}^2 + {second:.4g}^2 + {rest}$.",
        [
            Slip(
                "The singular vectors span everything",
                first**2 + second**2,
                "Part of the targets lies outside the span of the two columns.",
            ),
            Slip(
                "Ridge fits as closely as least squares", rest, "Shrinking adds error."
            ),
            Slip(
                "The residual is orthogonal to the fit",
                c**2 + 9 + rest - (c - first) ** 2 - (3 - second) ** 2,
                "That holds for a projection, and ridge is none.",
            ),
        ],
    )


@numerical("elm-least-squares", x=(8, 12, 20, 30), s=(0.5, 1, 1.5))
def saturated_share(x: int, s: float) -> Numerical:
    live = log(19) / (s * x)
    return Numerical(
        f"""Nodes compute $1 / (1 + e^{{-ax}})$, with $a$ uniform on $[-{s}, {s}]$ and no
        bias. Call a node saturated if its output is below 0.05 or above 0.95. What is
        the probability that a node is saturated at the unscaled input $x = {x}$?""",
        1 - live,
        r"The output leaves that range when $|ax| > \ln 19$.",
        f"So $|a|$, which is uniform on $[0, {s}]$, must exceed {log(19) / x:.4g}.",
        [
            Slip(
                "Only large outputs saturate",
                (1 - live) / 2,
                "A node is just as flat near 0.",
            ),
            Slip(
                "The weight scale is the range's length",
                1 - 2 * live,
                "The weights' range is twice the scale.",
            ),
            Slip("The inputs' scale is irrelevant", 0, "A node sees the product ax."),
        ],
    )


@numerical("elm-least-squares", m=(2, 3, 5), c=(4, 10), alpha=(0.2, 0.5, 3.0))
def equivalent_penalty(m: int, c: int, alpha: float) -> Numerical:
    return Numerical(
        rf"""A ridge ELM minimises the sum of squared errors plus
        $\alpha \beta^\top \beta$, with $\alpha = {alpha:g}$. Another program lists every
        training sample {m} times, and multiplies the output of every node by {c}. With
        which $\alpha$ does it make the same predictions?""",
        alpha * m * c**2,
        "Keep the ratio of the two terms of the objective, for the same predictor.",
        f"The errors count {m} times, and the squared weights fall by a factor {c**2}.",
        [
            Slip(
                "The objective is a mean",
                alpha * c**2,
                "It is a sum, so repeated samples weaken the penalty.",
            ),
            Slip(
                "The weights absorb any scale",
                alpha * m,
                "They do, and so the penalty on them changes.",
            ),
            Slip("The penalty is on the norm", alpha * m * c, "It is on its square."),
        ],
    )
