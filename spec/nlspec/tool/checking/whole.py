"""A whole run of the checks, as `nlspec check` makes it."""

from contextlib import ExitStack
from tempfile import TemporaryDirectory

from hypothesis.configuration import set_hypothesis_home_dir
from tqdm import tqdm

from nlspec.tool.model.checks import Check, Effort
from nlspec.tool.targets.program import Program

from .known import Known
from .running import Result, Run
from .sharing import WORTH_SHARING, Helper

EXCUSED = "they would only find a known failure again"


def run_checks(
    target: Program,
    checks: list[Check],
    effort: Effort,
    known: Known | None,
    cores: int,
    progress: bool = True,
) -> list[Result]:
    """The results, in the order of the checks."""
    run = Run(target, effort, checks, thorough=known is not None)
    # The cases show what is missing. All fixed checks show what a known failure excuses.
    first_kinds = ("case", "table") if known else ("case",)
    first = [check for check in checks if check.kind in first_kinds]
    others = [check for check in checks if check.kind not in first_kinds]
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        set_hypothesis_home_dir(folder)  # not the caller's folder
        bar = stack.enter_context(
            tqdm(total=len(checks), unit=" checks", leave=False, disable=None if progress else True)
        )
        stack.callback(target.reset)
        helper = None
        if cores > 1 and len(others) >= WORTH_SHARING:
            helper = Helper(target, run, folder)
            stack.callback(helper.stop)

        for check in first:
            run.perform(check)
            bar.update()
        excused = [check for check in others if known and known.excuses(check, run.results)]
        run.results += [Result(check, "not-run", reason=EXCUSED) for check in excused]
        run.planned = [check for check in others if check not in excused]
        if helper and not target.patience.in_all:
            helper.share(run.planned, bar.update)
        else:
            for check in run.planned:
                run.perform(check)
                bar.update()
    position = {check.id: number for number, check in enumerate(checks)}
    return sorted(run.results, key=lambda result: position[result.check.id])
