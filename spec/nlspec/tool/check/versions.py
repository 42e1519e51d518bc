"""Which version of the spec this is, and which checks each version added."""

import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from nlspec import __version__

LEDGER = Path(__file__).parent / "ledger.txt"


@cache
def ledger() -> dict[str, int]:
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
    """A check that the ledger lacks, such as that of an author's own fiction, is the newest."""
    return ledger().get(check_id, spec_version() + 1)


def versions() -> dict[str, str | int]:
    """All that decides which requests a run makes."""
    return {
        "nlspec": __version__,
        "spec": spec_version(),
        "hypothesis": version("hypothesis"),
        "python": platform.python_version(),
    }
