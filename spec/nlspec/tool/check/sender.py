"""Putting one check to a target: getting its calls, and sending them."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cache

from nlspec.tool.core.checks import Call, Check
from nlspec.tool.core.targets import Target

from .known import Known
from .options import Options
from .outcomes import Outcomes, checksum
from .own_tokens import OwnTokens, is_built_on_tokens, with_caveat
from .preparer import calls_for
from .results import Recorder, Result, run_check


class Sender:
    """Sends checks to one target. `upcoming` gives those whose calls are worth preparing ahead."""

    def __init__(
        self,
        options: Options,
        target: Target,
        known: Known | None,
        upcoming: Callable[[], Iterable[Check]],
    ) -> None:
        self.options, self.known, self.upcoming = options, known, upcoming
        self.recorder = Recorder(target)
        self.own_tokens = OwnTokens(target) if options.own_tokens else None
        self.input_of = cache(self.checksum_of_input)

    def send(self, check: Check) -> Result:
        """Put a check to the target's present process."""
        recorded = self.recorded(check)
        own_input = self.input_of(check) if recorded or self.options.write_known else ""
        calls, profile = self.calls_of(check), self.options.profile
        with self.reference():
            result = run_check(check, calls, self.recorder, profile, own_input, recorded)
        if self.known and self.known.has_alike(result):
            return replace(result, is_beside_known=True)
        return with_caveat(result, calls) if self.tokens_for(check) else result

    def calls_of(self, check: Check) -> Iterable[Call]:
        """Return a check's calls, with the answers that this target must give."""
        calls = calls_for(check, self.options.profile, self.upcoming())
        own_tokens = self.tokens_for(check)
        return own_tokens.answered_anew(calls) if own_tokens else calls

    def tokens_for(self, check: Check) -> OwnTokens | None:
        """Return the target's tokenizer, if it decides a check's answers."""
        return self.own_tokens if is_built_on_tokens(check) else None

    def reference(self) -> AbstractContextManager[None]:
        """Make the reference what this target is held to, until the block ends."""
        return self.own_tokens.in_force() if self.own_tokens else nullcontext()

    def checksum_of_input(self, check: Check) -> str:
        """Return a checksum of a check's calls, or "" if no later run is sure to make the same."""
        options = self.options
        if check.kind in ("law", "restarts") or (options.deep and check.is_seeded):
            return ""
        calls = calls_for(check, options.profile, self.upcoming())
        judging = f"{options.tolerance:g} {bool(self.tokens_for(check))}"
        return checksum([*(call.request.params for call in calls), judging.encode()])

    def recorded(self, check: Check) -> Outcomes | None:
        """Return a check's outcomes among the known failures, if they are for this run's input."""
        outcomes = self.known.outcomes.get(check.id) if self.known else None
        return outcomes if outcomes and outcomes.input == self.input_of(check) else None
