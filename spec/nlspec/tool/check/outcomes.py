"""What a target did on each call of a check, as a file of known failures records it."""

import json
import math
import zlib
from base64 import b64decode, b64encode
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from nlspec.contract.compare import judged
from nlspec.contract.json_values import is_number
from nlspec.tool.core.checks import Call, Missing, WrongReply, judge, with_replies
from nlspec.tool.core.targets import RIGHT, Reply, Target

# Each call's outcome is one letter.
PASSED, WRONG, ERROR, REFUSED, MISSING = ".WERM"
LETTERS = {"answer": WRONG, "error": ERROR, "refusal": REFUSED}  # of a wrong reply, by its kind
WORDS = {WRONG: "wrong", ERROR: "errors", REFUSED: "refused", MISSING: "missing"}
MOST_CALLS = 10**6  # far more than any check has


@dataclass(frozen=True)
class Outcomes:
    """A letter for each call, between a checksum of the input and one of the wrong answers."""

    input: str
    letters: str
    answers: str

    @classmethod
    def unpacked(cls, text: str) -> "Outcomes":
        """Read what `packed` wrote. Raise ValueError if it is damaged."""
        own_input, answers, data = text.split(":")
        try:
            letters = zlib.decompressobj().decompress(b64decode(data), MOST_CALLS).decode()
        except zlib.error as error:
            raise ValueError(error) from None
        return cls(own_input, letters, answers)

    @property
    def packed(self) -> str:
        """All of it as one word."""
        data = b64encode(zlib.compress(self.letters.encode(), level=9)).decode()
        return f"{self.input}:{self.answers}:{data}"

    @property
    def counts(self) -> str:
        """How many calls went wrong in each way, as in "12 wrong, 3 errors of 781 calls"."""
        total = len(self.letters)
        return f"{in_words(self.letters)} of {total} call{'' if total == 1 else 's'}"

    def new_since(self, known: "Outcomes") -> str:
        """Return the letters of the calls that go wrong in a way in which they did not before."""
        pairs = zip_longest(self.letters, known.letters, fillvalue=PASSED)
        return "".join(now for now, was in pairs if now not in (was, PASSED))


def in_words(letters: str) -> str:
    """Count the letters that are no pass, as in "12 wrong, 1 error"."""
    counts = Counter(letters)
    words = WORDS | ({ERROR: "error"} if counts[ERROR] == 1 else {})
    return ", ".join(f"{counts[x]} {word}" for x, word in words.items() if counts[x]) or "0 wrong"


def checksum(pieces: list[bytes]) -> str:
    return f"{zlib.crc32(b' '.join(pieces)):08x}"


def send_all(
    calls: list[Call], own_input: str, target: Target, known: Outcomes | None
) -> tuple[Outcomes, WrongReply | None, bool]:
    """Send every call, even after a wrong reply. Only a crash or a time-out is raised.

    Return the outcomes, a wrong reply to show, and whether that one is new. It is the smallest that
    the `known` outcomes lack, or else the first.
    """
    before = known.letters if known else ""
    letters: list[str] = []
    answers: list[bytes] = []
    first = newest = None
    for number, (call, reply) in enumerate(with_replies(calls, target)):
        letter, wrong = outcome_of(call, reply)
        first = first or wrong
        is_new = known and letter != before[number : number + 1]
        if wrong and is_new and (not newest or wrong.size < newest.size):
            newest = wrong
        letters.append(letter)
        if letter == WRONG:
            answer = rounded(judged(reply.value, call.expected), reply.tolerance)
            answers.append(json.dumps(answer, sort_keys=True).encode())
    outcomes = Outcomes(own_input, "".join(letters), checksum(answers))
    if known and outcomes.letters == before and outcomes != known and len(answers) == 1:
        call_of_it = calls[before.index(WRONG)]  # its one wrong answer is another now
        newest = first if first and first.call is call_of_it else None
    return outcomes, newest or first, bool(newest)


def outcome_of(call: Call, reply: Reply) -> tuple[str, WrongReply | None]:
    """Return a reply's letter, and what is wrong with it. Raise that for a crash or a time-out."""
    try:
        wrong = None if reply is RIGHT else judge(call, reply)
    except Missing:
        return MISSING, None
    if wrong and reply.kind == "broken":
        raise wrong
    return (LETTERS[reply.kind] if wrong else PASSED), wrong


def rounded(value: Any, tolerance: float) -> Any:
    """Round an answer's numbers so coarsely that another machine's last digits do not show."""
    if isinstance(value, dict):
        return {key: rounded(item, tolerance) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item, tolerance) for item in value]
    if is_number(value) and abs(value) < 1e15:
        step = min(1000 * tolerance, 0.01)
        return math.floor(value / step + 1 / math.pi)  # no simple fraction lies on such an edge
    return value
