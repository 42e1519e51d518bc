"""Which version of the spec this is, and which checks each version added."""

import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from nlspec import __version__

LEDGER = Path(__file__).parents[2] / "contract" / "check_ids.txt"


@cache
def ledger() -> dict[str, int]:
    """Map each check's id to the version of the spec that added it."""
    added, number = {}, 0
    for line in LEDGER.read_text("utf-8").splitlines():
        if line.startswith("spec "):
            number = int(line.removeprefix("spec "))
        elif line.startswith("NL"):
            added[line] = number
    return added


def spec_version() -> int:
    return max(ledger().values())


def added_in(check_id: str) -> int:
    """Return the version that added a check. One that the ledger lacks counts as the newest."""
    return ledger().get(check_id, spec_version() + 1)


def versions() -> dict[str, str | int]:
    """Return the versions that decide which requests a run makes."""
    return {
        "nlspec": __version__,
        "spec": spec_version(),
        "hypothesis": version("hypothesis"),
        "python": platform.python_version(),
    }
