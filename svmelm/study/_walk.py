"""A downhill walk on a lattice of settings: the one search that every contender gets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Point = tuple[float, ...]
Losses = dict[Point, float]


@dataclass
class Walk:
    """A search in progress.

    `evaluate` gives the loss at a point and at any others that come free with it, such as
    every penalty for one hidden layer. `budget` limits the number of its calls. A move
    helps if it lowers the loss by the fraction `min_gain(move)`; without that, the walk
    would drift over plateaus.
    """

    evaluate: Callable[[Point], Losses]
    allowed: Callable[[Point], bool]
    min_gain: Callable[[Point], float]
    budget: int
    losses: Losses = field(default_factory=dict)
    tried: list[Point] = field(default_factory=list)  # the best of each evaluation
    path: list[Point] = field(default_factory=list)
    ends: list[Point] = field(default_factory=list)  # where each start led
    exhausted: bool = False

    @property
    def winner(self) -> Point:
        return min(self.ends or self.path[-1:], key=self.losses.__getitem__)

    def best_of(self, starts: Sequence[Point]) -> Point | None:
        """Try every start that is allowed, and return the best setting found."""
        found = [self._try(point) for point in starts if self._is_new(point)]
        return min(found, key=self.losses.__getitem__, default=None)

    def descend(self, moves: Sequence[Point]) -> None:
        """Step from the end of the path until no move helps, or until the budget is spent."""
        moves = list(moves)
        while untried := [m for m in moves if self._is_new(step(self.path[-1], m))]:
            if len(self.tried) >= self.budget:
                self.exhausted = True
                return
            move = untried[0]
            point = self._try(step(self.path[-1], move))
            moves.remove(move)
            goal = (1 - self.min_gain(move)) * self.losses[self.path[-1]]
            if self.losses[point] < goal:
                self.path.append(point)
                moves.insert(0, move)  # keep going the way that worked
            else:
                moves.append(move)

    def _is_new(self, point: Point) -> bool:
        return point not in self.losses and self.allowed(point)

    def _try(self, point: Point) -> Point:
        found = self.evaluate(point)
        self.losses = found | self.losses
        # Error rates often tie. The setting nearest to the one asked for then wins.
        best = min(found, key=lambda p: (self.losses[p], abs(sum(p) - sum(point))))
        self.tried.append(best)
        return best


def step(point: Point, move: Point) -> Point:
    return tuple(a + b for a, b in zip(point, move, strict=True))
