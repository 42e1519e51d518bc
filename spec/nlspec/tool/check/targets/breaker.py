"""Circuit breakers: when to stop asking a target that keeps crashing or hanging."""

from collections import Counter

from nlspec.tool.core.targets import Reply


class CircuitBreaker:
    """When to stop asking a target that crashes, hangs or garbles its replies.

    A crash is one strike and a time-out two. A reply forgives the strikes, but not time-outs.
    """

    def __init__(self) -> None:
        self.strikes: Counter[str] = Counter()
        self.timeouts: Counter[str] = Counter()
        self.answered: set[str] = set()
        self.in_a_row = self.in_all = 0

    def note(self, operation: str, reply: Reply) -> None:
        """Count the strikes for a reply."""
        if reply.kind != "broken":
            self.answered.add(operation)
            self.strikes[operation] = self.in_a_row = 0
            return
        strikes = 2 if reply.timed_out else 1
        self.strikes[operation] += strikes
        self.in_a_row += strikes
        self.in_all += strikes
        if reply.timed_out:
            self.timeouts[operation] += 1

    def has_tripped(self, operation: str) -> bool:
        """Tell whether to stop asking for an operation."""
        allowed = 6 if operation in self.answered else 2
        return (
            self.strikes[operation] >= allowed
            or self.timeouts[operation] >= 2
            or self.in_a_row >= 8
            or self.in_all >= 40
        )


class TimeoutOnlyBreaker(CircuitBreaker):
    """Trips only at a time-out. It is for experiments, which have a budget of their own."""

    def has_tripped(self, operation: str) -> bool:
        return any(self.timeouts.values())
