from collections.abc import Sequence

from briefwire.schemas.limits import Budget


class Allowance:
    """The allowance that one handler was given. No counter is shared between workers."""

    def __init__(self, allowance: Budget, parent: "Allowance | None" = None) -> None:
        self._allowance = allowance
        self._parent = parent
        self._charges: list[Budget] = []

    @property
    def spent(self) -> Budget:
        # Summed in a fixed order, so that rounding does not depend on which call ended first.
        return sum(sorted(self._charges, key=lambda cost: cost.usd or 0), Budget(usd=0))

    @property
    def left(self) -> Budget:
        return self._allowance - self.spent

    def charge(self, cost: Budget) -> None:
        self._charges.append(cost)
        if self._parent:
            self._parent.charge(cost)

    def split(self, weights: Sequence[float]) -> list["Allowance"]:
        total, left = sum(weights) or 1, self.left
        return [Allowance(left * (weight / total), self) for weight in weights]
