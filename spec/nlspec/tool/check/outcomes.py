"""Adding up the replies to the calls of one check."""

import json
import math
import re
import zlib
from dataclasses import dataclass
from typing import Any

from nlspec.contract.compare import judged
from nlspec.contract.json_values import is_number
from nlspec.tool.core.checks import Call

from .replies import BROKEN, HANGS, Failure

ERROR_TYPE = re.compile(r"^[\w.]+(?=:)|\w+(Error|Exception)\b")


@dataclass
class Outcome:
    """What an implementation did on the calls of one check."""

    sent: int = 0
    missing: int = 0
    wrong: int = 0
    crashes: int = 0  # including time-outs and violations of the protocol
    errors: int = 0  # wrong replies that are not answers
    checksum: int = 0  # of the calls that went wrong, and of how they did
    failure: Failure | None = None  # the one with the shortest request
    varying_tie: Failure | None = None  # a failure that only shows a known hash order
    is_cut_short: bool = False
    remark: str = ""

    @property
    def is_clean(self) -> bool:
        return not self.wrong and not self.missing

    def add(self, failure: Failure, tolerance: float) -> None:
        """Count a wrong reply. The checksum gets its rounded answer, or the type of its error."""
        kind, value, _ = failure.reply
        self.wrong += 1
        self.crashes += kind in BROKEN
        self.errors += kind != "answer"
        self.is_cut_short = kind in HANGS
        if not self.failure or failure.size < self.failure.size:
            self.failure = failure
        if kind == "answer":
            essence = rounded(judged(value, failure.call.expected), min(1000 * tolerance, 0.01))
        else:  # If the message names no type, its first letters are used.
            error_type = ERROR_TYPE.search(value)
            essence = kind, error_type[0] if error_type else re.sub(r"[\W\d]", "", value)[:30]
        self.add_to_checksum(failure.call, essence)

    def add_missing(self, call: Call) -> None:
        self.missing += 1
        self.add_to_checksum(call, "missing")

    def add_to_checksum(self, call: Call, what: Any) -> None:
        data = call.request.params + json.dumps(what, sort_keys=True).encode()
        self.checksum = zlib.crc32(data, self.checksum)


def rounded(value: Any, step: float) -> Any:
    """Round the numbers in an answer, so that another machine's last digits make no difference."""
    if isinstance(value, dict):
        return {key: rounded(item, step) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item, step) for item in value]
    if is_number(value) and abs(value) < 1e15:
        return math.floor(value / step + 1 / math.pi)  # No simple fraction lies on this boundary.
    return value
