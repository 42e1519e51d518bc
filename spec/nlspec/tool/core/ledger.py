"""Remembering what we wrote, so that a user's edits can be told from our own output.

Each folder that we write to gets one hidden file, with a checksum for each of our files in it. If
that file is lost or damaged, nothing counts as ours, so the worst result is a needless backup.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

LEDGER = ".nlspec-written.json"


def checksums_beside(path: Path) -> dict[str, str]:
    """Return the checksums of the files that we wrote in the same folder, by their names."""
    try:
        return dict(json.loads(path.with_name(LEDGER).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def checksum_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def remember(path: Path) -> None:
    """Record a file that we have just written."""
    checksums = checksums_beside(path) | {path.name: checksum_of(path)}
    with suppress(OSError):
        path.with_name(LEDGER).write_text(json.dumps(checksums, indent=1) + "\n")


def was_written(path: Path) -> bool:
    """Tell whether we once wrote a file of this name, whatever has happened to it since."""
    return path.name in checksums_beside(path)


def is_unedited(path: Path) -> bool:
    """Tell whether a file is, byte for byte, what we last wrote there."""
    recorded = checksums_beside(path).get(path.name)
    return recorded is not None and recorded == checksum_of(path)
