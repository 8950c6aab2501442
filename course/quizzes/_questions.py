"""The three kinds of question, and how a seed picks a numerical question's values.

In every text, formulas stand between dollar signs, and the rest is plain.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

TOLERANCE = 0.01  # twice what rounding to three significant figures can cost


class Slip(NamedTuple):
    """The number that a misconception leads to."""

    misconception: str
    value: float
    feedback: str


class Option(NamedTuple):
    text: str
    misconception: str = ""  # empty for the right option
    feedback: str = ""


@dataclass
class Numerical:
    """An `int` answer must be matched exactly, and a `float` within TOLERANCE."""

    text: str
    answer: float
    method: str
    working: str
    slips: list[Slip]
    kind: ClassVar = "numerical"
    marks: ClassVar = 4

    @property
    def is_count(self) -> bool:
        return isinstance(self.answer, int)

    @property
    def prompt(self) -> str:
        form = "a whole number" if self.is_count else "three significant figures"
        return f"{self.text} Give {form}."

    def accepted(self, value: float) -> tuple[float, float]:
        """The range of replies that count as `value`, widened to four decimals."""
        room = 0 if self.is_count else TOLERANCE * abs(value)
        low, high = math.floor((value - room) * 1e4), math.ceil((value + room) * 1e4)
        return low / 1e4, high / 1e4

    @property
    def is_telling(self) -> bool:
        """Whether a reply tells the answer and each of the slips from one another."""
        values = sorted([self.answer, *(slip.value for slip in self.slips)])
        apart = all(
            high - low > (0 if self.is_count else 4 * TOLERANCE * max(-low, high))
            for low, high in itertools.pairwise(values)
        )
        # A relative tolerance leaves no room around zero.
        return apart and abs(self.answer) >= 0.02


@dataclass
class Choice:
    prompt: str
    options: list[Option]
    explanation: str
    kind: ClassVar = "choice"
    marks: ClassVar = 2


@dataclass
class Written:
    parts: list[dict[str, Any]]  # each has `ask`, and `scheme`: pairs of marks and text
    prompt: str
    kind: ClassVar = "written"

    @property
    def marks(self) -> int:
        return sum(marks for part in self.parts for marks, _ in part["scheme"])


class Question(NamedTuple):
    name: str
    week: int
    chapter: str
    in_exam: bool
    body: Numerical | Choice | Written


def generator(seed: int, name: str) -> np.random.Generator:
    """Each question has its own stream, so that adding one changes no other."""
    return np.random.default_rng([seed, *name.encode()])


@dataclass
class Template:
    """A numerical question, with the values that each of its givens may take."""

    write: Callable[..., Numerical]
    chapter: str
    in_exam: bool
    values: dict[str, Sequence[Any]]

    @property
    def name(self) -> str:
        return self.write.__name__.replace("_", "-")

    def givens(self, seed: int) -> dict[str, Any]:
        rows = list(itertools.product(*self.values.values()))
        for index in generator(seed, self.name).permutation(len(rows)):
            givens = dict(zip(self.values, rows[index], strict=True))
            if self.write(**givens).is_telling:
                return givens
        raise ValueError(f"no values of {self.name} tell its answer from its slips")


def numerical(
    chapter: str, *, exam: bool = False, **values: Sequence[Any]
) -> Callable[[Callable[..., Numerical]], Template]:
    return lambda write: Template(write, chapter, exam, values)
