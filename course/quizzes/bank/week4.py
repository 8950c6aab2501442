"""Fair comparisons, large samples and cost."""

from math import comb, sqrt
from statistics import mean, median

from quizzes._questions import Numerical, Slip, numerical


@numerical("sample-size", a=(2.1, 2.2, 2.3), b=(5.4, 5.6, 5.8), wild=(12, 15, 18))
def paired_median(a: float, b: float, wild: int) -> Numerical:
    svm, elm = (2, 4, 5, 8, 10), (a, wild, b, 7.6, 12)
    ratios = sorted(e / s for e, s in zip(elm, svm, strict=True))
    return Numerical(
        f"""In five paired repeats the SVM's RMSEs are {svm} and the ELM's, in the same
        order, are {elm}. Summarise the pairs by the median logarithm of their ratio. By
        how many per cent does that put the ELM's error above the SVM's?""",
        100 * (ratios[2] - 1),
        "Take the ratio within each repeat. The logarithm does not change their order.",
        f"Sorted, the ratios are {', '.join(f'{each:.3g}' for each in ratios)}.",
        [
            Slip(
                "Pairing does not matter",
                100 * (median(elm) / median(svm) - 1),
                "That is the ratio of two medians, which come from different repeats.",
            ),
            Slip(
                "The mean is the typical value",
                100 * (mean(ratios) - 1),
                "One wild repeat decides that mean.",
            ),
        ],
    )


@numerical("sample-size", s=(4, 5, 6), e=(8, 9, 11), last=(12, 14, 17))
def gap_of_error_rates(s: int, e: int, last: int) -> Numerical:
    svm, elm = (1, s, 10), (4, e, last)
    ratios = [ours / theirs for ours, theirs in zip(elm, svm, strict=True)]
    return Numerical(
        f"""Three paired repeats on a table of classes each have 500 test rows. The SVM
        misclassifies {svm} of them and the ELM, in the same order, {elm}. What is the
        ELM's gap to the SVM on this table, in per cent of the SVM's error?""",
        100 * (sum(elm) / sum(svm) - 1),
        "For classes, pool each machine's errors, divide, and subtract 1.",
        f"The ELM makes {sum(elm)} errors in all, and the SVM {sum(svm)}.",
        [
            Slip(
                "A gap is a difference of error rates",
                (sum(elm) - sum(svm)) / 15,
                "That is in points, by which any two good classifiers look alike.",
            ),
            Slip(
                "Classes are summarised like regressions",
                100 * (median(ratios) - 1),
                "One repeat's count can be tiny or zero, so pool before you divide.",
            ),
            Slip(
                "The mean of ratios is the ratio of means",
                100 * (mean(ratios) - 1),
                "The repeat in which the SVM erred once dominates that mean.",
            ),
        ],
    )


@numerical("sample-size", exam=True, T=(12, 13, 14), m=(4, 6, 8, 10))
def many_intervals(T: int, m: int) -> Numerical:
    tail = (1 + T + comb(T, 2)) / 2**T
    return Numerical(
        f"""A study has {m} comparisons, each with the gaps of {T} tables, drawn
        independently from a continuous distribution. For each median it reports the
        interval from the third smallest gap to the third largest. The comparisons may depend
        on one another. What is Bonferroni's bound on the probability that any interval
        misses?""",
        2 * m * tail,
        """An interval misses if at most two values lie below the median, or at most two
        above it. Add these probabilities over the comparisons.""",
        f"Each tail has probability {1 + T + comb(T, 2)}/{2**T}, and there are {2 * m}.",
        [
            Slip(
                "Each interval's level holds for all together",
                2 * tail,
                "That is the probability for one comparison.",
            ),
            Slip("An interval misses on one side", m * tail, "It can miss on either."),
            Slip(
                "The third value allows three beyond the median",
                2 * m * (tail + comb(T, 3) / 2**T),
                "With three values below the median, the interval still holds it.",
            ),
        ],
    )


@numerical("large-samples", a=(20, 30, 40), b=(60, 80, 100), sigma=(0.4, 0.5, 2))
def hidden_by_the_noise(a: int, b: int, sigma: float) -> Numerical:
    return Numerical(
        f"""Two learners have the excess mean squared errors ${a}/N$ and ${b}/N$. The noise
        has standard deviation {sigma}. At what $N$ is the second one's RMSE against noisy
        targets exactly 5% above the first one's?""",
        (b - 1.05**2 * a) / ((1.05**2 - 1) * sigma**2),
        "Add the noise variance to each. Their ratio must then be $1.05^2$.",
        f"Solve ${sigma**2:g} + {b}/N = 1.1025 ({sigma**2:g} + {a}/N)$.",
        [
            Slip(
                "5% in RMSE is 5% in squared error",
                (b - 1.05 * a) / (0.05 * sigma**2),
                "Square the ratio first.",
            ),
            Slip(
                "The better learner is at the noise floor",
                b / (0.1025 * sigma**2),
                "It has an excess risk too.",
            ),
        ],
    )


@numerical("sample-size", T=(20, 30, 50), s=(0.06, 0.1, 0.12), d=(0.02, 0.03, 0.04))
def repeats_for_power(T: int, s: float, d: float) -> Numerical:
    room = 0.05 - d
    return Numerical(
        f"""Equivalence means that an interval for the median log ratio lies within 0.05
        of zero. With a true median of 0.01 and a standard deviation of 0.04 between
        repeats, {T} repeats give a certain chance of that verdict. How many give the same
        chance if the median is {d} and the standard deviation {s}?
        Use the normal approximation, and neglect the far end of the margin.""",
        T * (s / room) ** 2,
        """The standard error, which is proportional to $s$ over the root of the repeats,
        must stay the same fraction of the room between the median and the margin.""",
        f"The ratio of spread to room goes from 1 to {s / room:.4g}. Square it.",
        [
            Slip(
                "The chance depends on the spread alone",
                T * (s / 0.04) ** 2,
                "A median nearer to the margin needs a narrower interval.",
            ),
            Slip(
                "Error falls as one over the repeats",
                T * s / room,
                "It falls as one over their square root.",
            ),
            Slip(
                "A larger effect is always easier to show",
                T * (s / 0.04 * 0.01 / d) ** 2,
                "That is the rule for showing a difference from zero.",
            ),
        ],
    )


@numerical(
    "cost", exam=True, n=(10, 40), narrow=(100, 150, 200), wide=(1200, 1800, 3000)
)
def price_of_a_wide_layer(n: int, narrow: int, wide: int) -> Numerical:
    N = 600

    def operations(L: int, equations: int) -> float:
        return 2 * N * n * L + N * L * equations + equations**3 / 3

    cheap, dear = operations(narrow, narrow), operations(wide, N)
    return Numerical(
        rf"""Two basic ELMs, of {narrow} and {wide} nodes, are fitted to {N} rows of {n}
        inputs. Each fit computes $H$, forms one triangle of $H^\top H$ or of $HH^\top$,
        whichever is cheaper, and factorises it by Cholesky's method. Count the leading
        term of each of these three stages. How many times as many operations does the
        wide ELM take?""",
        dear / cheap,
        """A narrow fit takes $2NnL + NL^2 + L^3/3$. In a wide one, $N$ and $L$ change
        places in the last two terms.""",
        f"That makes {dear / 1e6:.4g} million operations, against {cheap / 1e6:.4g} million.",
        [
            Slip(
                "There is always one equation for each node",
                operations(wide, wide) / cheap,
                "With more nodes than rows, one equation for each row is enough.",
            ),
            Slip(
                "An ELM's cost is linear in its width",
                wide / narrow,
                "That holds for computing H, but not for the other two stages.",
            ),
        ],
    )


@numerical("cost", svm=(6, 8, 12), k=(5, 10, 20), fits=(20, 30, 60))
def time_with_tuning(svm: int, k: int, fits: int) -> Numerical:
    ratio = svm * k**2 / (0.5 * k * 9)
    return Numerical(
        f"""On one table an SVM fit takes {svm} s and an ELM fit 0.5 s. Suppose that these
        times are proportional to $N^2$ and to $NL^2$. A new table has {k} times the rows
        and needs three times the nodes. Tuning and training on it take {fits} full fits
        of the SVM, or 100 of the ELM. What is the SVM's total time over the ELM's?""",
        ratio * fits / 100,
        "Scale each time by its own law, and multiply by the number of fits.",
        f"One fit now takes {svm * k**2} s for the SVM, and {4.5 * k:g} s for the ELM.",
        [
            Slip("Training is one fit", ratio, "The fits of the search count too."),
            Slip(
                "An ELM's cost is linear in its width",
                3 * ratio * fits / 100,
                "Three times the nodes cost nine times as much.",
            ),
            Slip(
                "A speed ratio belongs to the two methods",
                2 * svm * fits / 100,
                "It changes with the rows and the nodes.",
            ),
        ],
    )


@numerical(
    "random-features-and-kernels", x=(0.2, 0.3, 0.4), z=(0.5, 0.9), L=(16, 25, 50)
)
def spread_of_a_random_kernel(x: float, z: float, L: int) -> Numerical:
    return Numerical(
        rf"""Each of {L} nodes outputs 1 if $x > t_j$ and 0 otherwise, with independent
        thresholds $t_j$ uniform on $[0, 1]$. Let $k_L(x, z) = h(x)^\top h(z) / L$. What is
        the standard deviation of $k_L({x}, {z})$ over draws of the layer?""",
        sqrt(x * (1 - x) / L),
        "A node's two outputs have product 1 if its threshold is below both inputs.",
        f"So the kernel is the mean of {L} coin tosses, each with probability {x}.",
        [
            Slip(
                "A node's outputs at two inputs are independent",
                sqrt(x * z * (1 - x * z) / L),
                "They share a threshold.",
            ),
            Slip(
                "Error falls as one over the width",
                sqrt(x * (1 - x)) / L,
                "The variance does, and the standard deviation is its root.",
            ),
        ],
    )
