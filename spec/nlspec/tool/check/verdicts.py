"""The verdict and the exit status, which follow from the checks' statuses alone."""

from collections.abc import Iterable


def summary(statuses: Iterable[str]) -> str:
    """Sum up the statuses of a page, a rule or an operation. It passes only if all did."""
    found = set(statuses)
    if "fail" in found:
        return "fail"
    if "pass" in found:
        return "pass" if len(found) == 1 else "partial"
    return "not-implemented" if "not-implemented" in found else "not-run"


def verdict(statuses: Iterable[str]) -> str | None:
    """Return `conforms`, `partial` or `fails`, or None if nothing was judged."""
    return {"pass": "conforms", "partial": "partial", "fail": "fails"}.get(summary(statuses))


def exit_status(verdict: str | None, allow_partial: bool) -> int:
    """Return 0 for a verdict that is accepted, 1 for one that is not, and 2 for none."""
    if verdict is None:
        return 2
    if verdict == "conforms" or (verdict == "partial" and allow_partial):
        return 0
    return 1
