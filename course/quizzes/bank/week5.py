"""Bounds on the risk, approximation and learning curves."""

from math import hypot, log, sqrt

from quizzes._questions import Numerical, Slip, numerical


@numerical("generalisation", M=(20, 50, 200), N=(400, 1000, 2500), c=(3, 4, 10))
def bound_for_the_winner(M: int, N: int, c: int) -> Numerical:
    unit = sqrt(log(20 * M) / (2 * N))
    return Numerical(
        f"""You score {M} fixed models on the same {N} independent samples, with a loss in
        $[0, {c}]$, and keep the best. By Hoeffding's inequality and the union bound, its
        risk is at most its mean loss plus $t$, with probability at least 0.95. What is
        the smallest $t$ that this one-sided argument gives?""",
        c * unit,
        "Set $M e^{-2 N t^2 / c^2}$ equal to 0.05, where $c$ is the range of the loss.",
        rf"So $t = {c} \sqrt{{\ln({20 * M}) / {2 * N}}}$.",
        [
            Slip(
                "The winner is one fixed model",
                c * sqrt(log(20) / (2 * N)),
                "It was chosen with these samples, so the bound must hold for all.",
            ),
            Slip("Every loss lies in [0, 1]", unit, "The bound scales with the range."),
            Slip(
                "The union bound multiplies the gap",
                M * c * sqrt(log(20) / (2 * N)),
                "It multiplies the probability of failure.",
            ),
        ],
    )


@numerical("generalisation", a=(0.5, 0.6, 0.7), b=(0.8, 0.9), c=(0.4, 1.0))
def complexity_of_two_vectors(a: float, b: float, c: float) -> Numerical:
    sizes = [abs(a + s * b + t * c) for s in (1, -1) for t in (1, -1)]
    return Numerical(
        f"""On three samples a class has just two loss vectors, $(0, 0, 0)$ and
        $({a}, {b}, {c:g})$. What is the Rademacher complexity of this set? Use the
        definition that divides by $N$ and takes no absolute value.""",
        sum(sizes) / 24,
        "For each of the eight patterns of signs take the larger of the two sums.",
        f"""Four give 0, and the others {", ".join(f"{each:.2g}" for each in sizes)}.
        Divide their total by 8 and by 3.""",
        [
            Slip(
                "The mean and the maximum can be swapped",
                0,
                "The vector is chosen after the signs are seen.",
            ),
            Slip(
                "Each sample chooses its own function",
                (a + b + c) / 6,
                "One vector must serve all three signs.",
            ),
        ],
    )


@numerical("norms-and-margins", B=(2, 3, 5), far=(7, 9, 12), N=(25, 50, 100))
def bound_from_the_trace(B: int, far: int, N: int) -> Numerical:
    trace = 4 * (N - 1) + (1 + far**2) ** 2
    return Numerical(
        rf"""A sample holds {N - 1} inputs of length 1 and one of length {far}. The kernel
        is $(1 + x^\top z)^2$. What does the bound by the trace of $K$ give for the
        Rademacher complexity, on this sample, of the outputs of the functions with no
        intercept whose weights have norm at most {B}?""",
        B * sqrt(trace) / N,
        r"The bound is $B \sqrt{\mathrm{tr}\, K} / N$.",
        f"The diagonal of $K$ has {N - 1} entries 4, and one entry {(1 + far**2) ** 2}.",
        [
            Slip(
                "Every kernel has a unit diagonal",
                B / sqrt(N),
                "The Gaussian kernel has, but this one has not.",
            ),
            Slip(
                "The longest feature vector decides",
                B * (1 + far**2) / sqrt(N),
                "That is the cruder bound by the radius.",
            ),
            Slip(
                "A feature map keeps lengths",
                B * sqrt(N - 1 + far**2) / N,
                "Use the lengths of the feature vectors, not of the inputs.",
            ),
        ],
    )


@numerical("norms-and-margins", exam=True, a=(0.5, 1, 1.5), b=(2, 3, 4, 6))
def margin_from_multipliers(a: float, b: float) -> Numerical:
    return Numerical(
        rf"""A hard-margin SVM with an intercept minimises $w^\top w / 2$ subject to
        $y_i f(x_i) \ge 1$. Its positive class has two support vectors, with the
        multipliers {a} and {b}. How far is the boundary from the nearest sample, in the
        feature space?""",
        1 / sqrt(2 * (a + b)),
        r"""The primal and dual values agree, so $w^\top w$ is the sum of all the
        multipliers. The margin is 1 over the norm of $w$.""",
        rf"The two classes' multipliers have equal sums, so $w^\top w = {2 * (a + b):g}$.",
        [
            Slip(
                "One class's multipliers are all of them",
                1 / sqrt(a + b),
                "The negative class has the same total.",
            ),
            Slip(
                "The margin is the whole width of the band",
                2 / sqrt(2 * (a + b)),
                "The question asks for the distance to one side.",
            ),
            Slip(
                "A squared norm is a norm", 1 / (2 * (a + b)), "Take the square root."
            ),
        ],
    )


@numerical("approximation", c=(1, 2, 3), a=(2, 3, 4))
def largest_eigenvalue(c: int, a: int) -> Numerical:
    second = a**2 / 3
    return Numerical(
        f"""Inputs are uniform on $[0, {a}]$, and the kernel is $k(x, z) = {c} + xz$. What
        is the largest eigenvalue in its Mercer expansion under this distribution?""",
        (c + second + hypot(c - second, sqrt(c) * a)) / 2,
        rf"""The eigenvalues are those of the mean of $\Phi \Phi^\top$, for the features
        $\Phi(x) = (\sqrt{{{c}}}, x)$.""",
        f"""That matrix has {c} and {second:.4g} on its diagonal, and
        {sqrt(c) * a / 2:.4g} off it.""",
        [
            Slip(
                "Any features are eigenfunctions",
                max(c, second),
                "On this interval 1 and x are not orthogonal.",
            ),
            Slip(
                "The trace is the largest eigenvalue",
                c + second,
                "It is the sum of both eigenvalues.",
            ),
        ],
    )


@numerical("approximation", a=(2, 3, 4, 5), b=(1, 2, 3))
def what_a_line_misses(a: int, b: int) -> Numerical:
    cubic, square = 4 * a**2 / 175, 4 * b**2 / 45
    return Numerical(
        f"""Inputs are uniform on $[-1, 1]$, and the target is $a x^3 + b x^2$, with
        $a = {a}$ and $b = {b}$. A layer's nodes span the functions 1 and $x$ and no more.
        What is its approximation error, the least mean squared error that it allows?""",
        cubic + square,
        "Project: the best fit to $x^3$ is $3x/5$, and the best fit to $x^2$ is 1/3.",
        "The two remainders are orthogonal, with mean squares 4/175 and 4/45.",
        [
            Slip(
                "The best fit is the Taylor polynomial",
                a**2 / 7 + b**2 / 5,
                "A line can fit part of each higher power.",
            ),
            Slip(
                "An integral is a mean",
                2 * (cubic + square),
                "The density on this interval is 1/2.",
            ),
            Slip(
                "Different powers are orthogonal",
                a**2 / 7 + square,
                "The cube is correlated with x.",
            ),
        ],
    )


@numerical("learning-curves", L=(20, 30, 50), A=(0.4, 0.5, 0.6), goal=(0.8, 0.9, 1.0))
def samples_for_a_goal(L: int, A: float, goal: float) -> Numerical:
    return Numerical(
        f"""Least squares with no intercept uses {L} jointly normal features of mean zero.
        The part of the target that they cannot reach has mean square {A}, and is
        independent of them. The noise has variance 1. At what $N$ does the expected excess
        risk equal {goal:g}? Treat $N$ as a real number.""",
        L + 1 + (A + 1) * L / (goal - A),
        r"The excess risk is $A + (A + \sigma^2) L / (N - L - 1)$.",
        f"So $N - {L + 1} = {(A + 1) * L:g} / {goal - A:.1f}$.",
        [
            Slip(
                "Only the noise disturbs the weights",
                L + 1 + L / (goal - A),
                "What the features cannot reach acts as more noise.",
            ),
            Slip(
                "The variance is proportional to L / N",
                (A + 1) * L / (goal - A),
                "That is the limit for large N, and is too low here.",
            ),
            Slip(
                "Enough samples remove all excess risk",
                L + 1 + (A + 1) * L / goal,
                "The approximation error stays.",
            ),
        ],
    )


@numerical(
    "learning-curves", m=(100, 200, 400), alpha=(0.5, 1, 2), phi=(0.5, 0.75, 0.8)
)
def samples_for_a_mode(m: int, alpha: float, phi: float) -> Numerical:
    kappa = 0.1 * (1 - phi) / phi
    tail = m * 0.005 / (0.005 + kappa)
    return Numerical(
        rf"""A kernel has 10 eigenvalues of 0.1, {m} of 0.005, and no others. Ridge
        regression uses $K + \alpha I$ with $\alpha = {alpha}$. By the spectral formula for
        learning curves, at what $N$ do the first 10 modes have the filter factor {phi}?
        Treat $N$ as a real number.""",
        10 * phi + tail + alpha / kappa,
        r"""Find $\kappa$ from $\phi = \lambda / (\lambda + \kappa)$. Then
        $N = \sum_j \phi_j + \alpha / \kappa$.""",
        rf"Here $\kappa = {kappa:.4g}$, and the small modes' factors add up to {tail:.4g}.",
        [
            Slip(
                "The threshold is the penalty over N",
                alpha / kappa,
                "The modes use up samples too.",
            ),
            Slip(
                "Modes below the threshold cost nothing",
                10 * phi + alpha / kappa,
                "Each takes little, but there are many.",
            ),
            Slip(
                "The penalty needs no samples", 10 * phi + tail, "It adds its own term."
            ),
        ],
    )


@numerical(
    "learning-curves", exam=True, N=(40, 45, 50), c=(10, 15, 20), noise=(0.5, 0.8)
)
def risk_from_filter_factors(N: int, c: int, noise: float) -> Numerical:
    missed, factor = 0.04 * c, N / (N - 16.8)
    return Numerical(
        f"""For ridge regression on {N} samples, 20 modes have the filter factor 0.8 and
        100 have 0.2. There are no others. The target lies in the span of the first 20,
        and has mean square {c}. The noise has variance {noise}. What excess risk does the
        spectral formula for learning curves predict?""",
        factor * (missed + noise) - noise,
        r"""The total risk is $\sum_j (1 - \phi_j)^2 c_j^2 + \sigma^2$, multiplied by
        $N / (N - \sum_j \phi_j^2)$. Subtract $\sigma^2$.""",
        f"The squared factors add up to 16.8, and the target's term is {missed:g}.",
        [
            Slip(
                "Risk is excess risk",
                factor * (missed + noise),
                "That is the total risk. Subtract the noise variance.",
            ),
            Slip("Shrinking is the only error", missed, "The sample adds variance."),
            Slip(
                "Modes outside the target do no harm",
                N / (N - 12.8) * (missed + noise) - noise,
                "They fit noise too.",
            ),
        ],
    )


@numerical("learning-curves", b=(1, 2, 2.5), epsilon=(0.2, 0.4, 0.6, 0.9))
def efficiency_of_the_tube(b: float, epsilon: float) -> Numerical:
    ratio = 3 * (1 - epsilon / b)
    return Numerical(
        rf"""A constant is fitted to many targets whose noise is uniform on $[-b, b]$, with
        $b = {b}$ and variance $b^2 / 3$. What is the variance of the
        $\varepsilon$-insensitive fit with $\varepsilon = {epsilon}$, divided by that of
        least squares, as $N$ grows?""",
        ratio,
        r"""$N$ times the first variance tends to the probability of falling outside the
        tube, divided by the squared sum of the densities at its two edges.""",
        r"That is $b^2 (1 - \varepsilon / b)$, against $b^2 / 3$ for least squares.",
        [
            Slip("Every tube gives the median", 3, "That holds only for epsilon = 0."),
            Slip(
                "The tube has one edge",
                4 * ratio,
                "Both edges hold the fit, which doubles the density in the denominator.",
            ),
            Slip(
                "A scale is a standard deviation",
                ratio / 3,
                "Least squares has the noise's variance, which is a third of b squared.",
            ),
        ],
    )
