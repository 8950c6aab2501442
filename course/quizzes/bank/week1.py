"""Risk, kernels and the dual of support vector regression."""

from math import ceil, exp, floor, hypot, log, sqrt

from quizzes._questions import Numerical, Slip, numerical


@numerical("learning-from-samples", a=(3, 4, 5), b=(0.5, 1, 1.5), sigma=(0.5, 1.5, 2))
def risk_of_a_line(a: int, b: float, sigma: float) -> Numerical:
    slope = (a - 1) ** 2
    return Numerical(
        f"""The input is uniform on $[-1, 1]$, and $y = {a}x$ plus independent noise with
        mean zero and standard deviation {sigma}. What is the risk of $f(x) = x + {b}$
        under the squared loss?""",
        slope / 3 + b**2 + sigma**2,
        "The risk is the mean squared distance from the target, plus the noise variance.",
        f"The mean of $x$ is 0 and that of $x^2$ is 1/3: ${slope}/3 + {b}^2 + {sigma}^2$.",
        [
            Slip(
                "Risk is excess risk", slope / 3 + b**2, "The risk includes the noise."
            ),
            Slip(
                "A standard deviation is a variance",
                slope / 3 + b**2 + sigma,
                "The noise adds the square of its standard deviation.",
            ),
            Slip(
                "An integral is a mean",
                2 * (slope / 3 + b**2) + sigma**2,
                "The density on this interval is 1/2.",
            ),
        ],
    )


@numerical(
    "learning-from-samples", n=(10, 20), m=(50, 60, 80), high=(5, 6, 8), low=(1, 2)
)
def pooled_error(n: int, m: int, high: int, low: int) -> Numerical:
    return Numerical(
        f"""A cross-validation by hospital has two folds. The {n} rows of one are
        predicted with an RMSE of {high}, and the {m} rows of the other with an RMSE of
        {low}. What is the RMSE of all {n + m} predictions?""",
        sqrt((n * high**2 + m * low**2) / (n + m)),
        "Add up the squared errors of all rows, divide by their number, and take the root.",
        f"The squared errors add up to {n * high**2} + {m * low**2}.",
        [
            Slip(
                "RMSEs can be averaged",
                (n * high + m * low) / (n + m),
                "Average the squares, and take the root last.",
            ),
            Slip(
                "Every fold counts alike",
                sqrt((high**2 + low**2) / 2),
                "The larger fold holds more of the predictions.",
            ),
        ],
    )


@numerical("kernels", exam=True, a=(1, 2, 3), b=(2, 3), c=(-1, -2, 4))
def feature_distance(a: int, b: int, c: int) -> Numerical:
    xx, zz, xz = (1 + a * a + b * b) ** 2, (2 + c * c) ** 2, (1 + a * c + b) ** 2
    return Numerical(
        rf"""The kernel $k(x, z) = (1 + x^\top z)^2$ has the feature map $\Phi$. How far
        apart are $\Phi(x)$ and $\Phi(z)$ for $x = ({a}, {b})$ and $z = ({c}, 1)$?""",
        sqrt(xx + zz - 2 * xz),
        "The squared distance is $k(x, x) + k(z, z) - 2k(x, z)$.",
        f"These three kernel values are {xx}, {zz} and {xz}.",
        [
            Slip(
                "A feature map keeps distances",
                sqrt((a - c) ** 2 + (b - 1) ** 2),
                "That is the distance between the inputs.",
            ),
            Slip("A kernel is a distance", xz, "The kernel is an inner product."),
            Slip("A squared norm is a norm", xx + zz - 2 * xz, "Take the square root."),
        ],
    )


@numerical("kernels", p=(0.5, 0.6, 0.7), q=(0.75, 0.8, 0.85, 0.9))
def third_kernel_value(p: float, q: float) -> Numerical:
    first, second = sqrt(-log(p)), sqrt(-log(q))
    return Numerical(
        rf"""Three numbers satisfy $x_1 < x_2 < x_3$. A Gaussian kernel,
        $k(x, z) = \exp(-\gamma (x - z)^2)$, gives $k(x_1, x_2) = {p}$ and
        $k(x_2, x_3) = {q}$. What is $k(x_1, x_3)$?""",
        exp(-((first + second) ** 2)),
        r"Along a line distances add, and each is $\sqrt{-\ln k}$ over $\sqrt{\gamma}$.",
        rf"So $k(x_1, x_3) = \exp(-({first:.4f} + {second:.4f})^2)$.",
        [
            Slip("Similarities multiply", p * q, "That adds the squared distances."),
            Slip(
                "The square can be dropped",
                exp(-first - second),
                "The exponent holds the square of the whole distance.",
            ),
        ],
    )


@numerical("svr-dual", w=(2, 3), C=(2, 4, 5), up=(1.5, 2, 3), down=(1, 2.5))
def primal_value(w: int, C: int, up: float, down: float) -> Numerical:
    slack = up + down - 1
    return Numerical(
        rf"""Linear SVR with $C = {C}$ and $\varepsilon = 0.5$ is trained on the points
        $(0, 1.25)$, $(1, {w + 1 + up:g})$ and $(2, {2 * w + 1 - down:g})$. Its primal
        objective is $w^2/2$ plus $C$ times the sum of the slacks. What is its value for
        the line $f(x) = {w}x + 1$, with the smallest slacks allowed?""",
        w**2 / 2 + C * slack,
        "A slack is the distance from the tube's edge, and is 0 inside the tube.",
        f"The residuals are 0.25, {up} and $-{down}$, so the slacks add up to {slack:g}.",
        [
            Slip(
                "Slack is measured from the curve",
                w**2 / 2 + C * (up + down),
                "It is measured from the edge of the tube.",
            ),
            Slip(
                "Epsilon is the tube's whole width",
                w**2 / 2 + C * (up + down - 0.5),
                "The tube reaches 0.5 to each side.",
            ),
            Slip(
                "Only points above the tube have slack",
                w**2 / 2 + C * (up - 0.5),
                "A point below the tube has a slack too.",
            ),
        ],
    )


@numerical("svr-dual", t=(0.25, 0.5, 0.75), far=(3, 4, 5), y=(2, 3), epsilon=(0.4, 0.6))
def prediction_from_the_dual(t: float, far: int, y: int, epsilon: float) -> Numerical:
    w = t * (far - 1)
    return Numerical(
        rf"""SVR with the kernel $xz$, $C = 1$ and $\varepsilon = {epsilon}$ predicts
        $f(x) = \sum_i d_i x_i x + b$. It has two support vectors. One has $x = 1$,
        $y = {y}$ and $d = -{t}$. The other has $x = {far}$ and $d = {t}$. What is
        $f(2)$?""",
        y + epsilon + w,
        "A free support vector with a negative coefficient is on the tube's lower edge.",
        f"So $f(1) = {y + epsilon:g}$, and the slope is {w:g}.",
        [
            Slip(
                "The curve passes through support vectors",
                y + w,
                "It passes a free one at the distance epsilon.",
            ),
            Slip(
                "A negative coefficient means the upper edge",
                y - epsilon + w,
                "A point that pulls the curve down lies below it.",
            ),
            Slip("The dual gives the whole fit", 2 * w, "The intercept is missing."),
        ],
    )


@numerical("solving-the-dual", t=(0.25, 0.5, 0.75), y=(5, 6, 7), C=(2, 3))
def gap_of_two_points(t: float, y: int, C: int) -> Numerical:
    primal, dual = 2 * t**2 + C * (y - 4 * t - 0.5), t * y - t - 2 * t**2
    return Numerical(
        rf"""SVR with the kernel $xz$, $C = {C}$ and $\varepsilon = 0.5$ is trained on
        $(0, 0)$ and $(2, {y})$. A solver stops at $d = (-{t}, {t})$ and $b = 0$. The
        primal objective is $w^2/2$ plus $C$ times the sum of the slacks. What is the
        duality gap?""",
        primal - dual,
        r"""With $w = \sum_i d_i x_i$, subtract
        $D = y^\top d - \varepsilon \sum_i |d_i| - w^2/2$ from the primal objective.""",
        f"Here $w = {2 * t:g}$, $P = {primal:g}$ and $D = {dual:g}$.",
        [
            Slip(
                "The epsilon term cancels",
                primal - dual - t,
                "The coefficients add up to zero, but their sizes do not.",
            ),
            Slip(
                "The dual is what a solver minimises",
                primal + dual,
                "Solvers minimise minus D. The gap is P minus D.",
            ),
        ],
    )


@numerical(
    "svr-dual", exam=True, above=range(11, 18), below=(3, 4, 5), s=(1.4, 2.3, 3.2)
)
def points_on_the_edge(above: int, below: int, s: float) -> Numerical:
    need = above - below + s
    return Numerical(
        rf"""At the optimum of an SVR with an intercept, $\varepsilon > 0$ and slacks
        that are not squared, {above} points lie strictly above the tube and {below}
        strictly below it. The coefficients $d_i$ of the points on its upper edge add up
        to ${s}C$. At least how many points lie on its lower edge?""",
        ceil(need),
        "The coefficients add up to 0. Each is $C$ above the tube, and $-C$ below it.",
        f"The lower edge must supply $-{need:g}C$, and a point gives at most $C$ in size.",
        [
            Slip(
                "Only points outside the tube pull",
                above - below,
                "The points on the upper edge must be balanced too.",
            ),
            Slip(
                "Only points on the edges pull",
                ceil(s),
                "Every point outside the tube has a coefficient of size C.",
            ),
            Slip(
                "A coefficient may exceed C",
                floor(need),
                "So few points cannot supply the total: round up.",
            ),
        ],
    )


@numerical("svr-dual", a=(1, 2, 3), c=(3, 4), b=(5, 6))
def margin_of_a_line(a: int, c: int, b: int) -> Numerical:
    least, norm = min(2 * a + 2 * c - b, 4 * a + c - b, b - a), hypot(a, c)
    return Numerical(
        f"""The points $(2, 2)$ and $(4, 1)$ have the label $+1$, and $(1, 0)$ has the
        label $-1$. They are classified by the sign of $f(x) = w^\\top x - {b}$, with
        $w = ({a}, {c})$. What is this boundary's margin, its distance from the nearest
        point?""",
        least / norm,
        "A point's distance from the boundary is $|f(x)|$ over the norm of $w$.",
        f"The least $|f(x)|$ is {least}, and the norm is {norm:.4g}.",
        [
            Slip(
                "The margin is always one over the norm",
                1 / norm,
                "That needs f rescaled, so that it has size 1 at the nearest point.",
            ),
            Slip(
                "A value of f is a distance",
                least,
                "Doubling f doubles its values, and does not move the boundary.",
            ),
            Slip(
                "The intercept is one of the weights",
                least / hypot(a, c, b),
                "It shifts the boundary, and has no part in how steeply f rises.",
            ),
        ],
    )


@numerical("solving-the-dual", p=(0.7, 0.8, 0.9), q=(0.2, 0.3, 0.4))
def second_pivot(p: float, q: float) -> Numerical:
    return Numerical(
        f"""A kernel matrix of three points has ones on its diagonal, $K_{{12}} = {p}$,
        $K_{{13}} = {q}$ and $K_{{23}} = 0.5$. Randomly pivoted Cholesky has taken point 1
        as its first pivot. With what probability does it take point 2 next?""",
        (1 - p**2) / (2 - p**2 - q**2),
        "A pivot is drawn in proportion to the diagonal of $K$ minus its approximation.",
        f"That diagonal is now 0, $1 - {p}^2$ and $1 - {q}^2$.",
        [
            Slip(
                "Random means uniform", 0.5, "Points that are well explained are rarer."
            ),
            Slip(
                "The column itself is subtracted",
                (1 - p) / (2 - p - q),
                "Its outer product is subtracted, which has the squares on its diagonal.",
            ),
            Slip("The largest residual always wins", 0, "That is greedy pivoting."),
        ],
    )


@numerical("solving-the-dual", N=(100, 200, 400), alpha=(2, 4, 5), y=(3, 4, 6))
def woodbury_by_hand(N: int, alpha: int, y: int) -> Numerical:
    inner, square = N // 5, N // 100
    fitted = 0.1 * inner / (alpha + square)
    return Numerical(
        rf"""A kernel matrix is approximated by $FF^\top$, where $F$ is one column of {N}
        entries, all 0.1. The targets have mean 2, and $y_1 = {y}$. What is $d_1$ in the
        solution of $(FF^\top + {alpha} I) d = y$?""",
        (y - fitted) / alpha,
        r"By Woodbury, $\alpha d = y - F (\alpha + F^\top F)^{-1} F^\top y$.",
        rf"Here $F^\top F = {square}$ and $F^\top y = {inner}$.",
        [
            Slip(
                "Woodbury's identity has no factor in front",
                y - fitted,
                "That is the residual, which is alpha times the coefficient.",
            ),
            Slip(
                "Small entries off the diagonal can be ignored",
                y / (alpha + 0.01),
                "There are many of them, and they add up.",
            ),
            Slip(
                "The inverse of a sum is a sum",
                (y + fitted) / alpha,
                "The low-rank correction is subtracted.",
            ),
        ],
    )
