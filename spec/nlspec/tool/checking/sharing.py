"""Sharing the checks with a helper on another core, which has a process of the target to itself.

We take checks from the front of the list, and it takes them from the back. Whatever it cannot do,
for any reason, we do afterwards.
"""

import gc
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import IO, Any, cast

from hypothesis.configuration import set_hypothesis_home_dir

from nlspec.tool.model.checks import Check
from nlspec.tool.targets.process import kill_with_family
from nlspec.tool.targets.program import Program

from .running import Result, Run
from .suite import all_checks

# With fewer checks than this besides the cases, starting a helper costs more than it saves.
WORTH_SHARING = 100
START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"from {__name__} import serve; serve()"
)


class Helper:
    """It is started early, so that it is ready when the cases are done."""

    def __init__(self, target: Program, run: Run, hypothesis_folder: str) -> None:
        self.run = run
        self.child = subprocess.Popen(
            [sys.executable, "-P", "-c", START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        with suppress(OSError):
            self.send(sys.path)
            program = target.command, target.name, target.timeout, target.tolerance, target.folder
            self.send((program, run.effort, hypothesis_folder))

    def send(self, message: Any) -> None:
        stdin = cast(IO[bytes], self.child.stdin)
        pickle.dump(message, stdin)
        stdin.flush()

    def share(self, checks: list[Check], done: Callable[[], Any]) -> None:
        """Perform them all. `done` is called after each."""
        restarts = [check for check in checks if check.kind == "restarts"]
        waiting = deque(check for check in checks if check.kind != "restarts")
        thread = Thread(target=self.hand_out, args=(waiting, restarts, done), daemon=True)
        thread.start()
        while check := taken(waiting.popleft):
            self.run.perform(check)
            done()
        thread.join()
        self.stop()
        performed = {result.check.id for result in self.run.results}
        for check in checks:
            if check.id not in performed:
                self.run.perform(check)

    def hand_out(
        self, waiting: deque[Check], restarts: list[Check], done: Callable[[], Any]
    ) -> None:
        """The laws, then the restarts, which must all go to one process, and then the rest."""
        restart_ids = [check.id for check in restarts]
        with suppress(OSError, EOFError, IndexError, ValueError, pickle.PickleError):
            while True:
                laws_are_done = not waiting or waiting[-1].kind != "law"
                check = restarts.pop() if restarts and laws_are_done else waiting.pop()
                self.send((check.id, restart_ids, self.run.progress()))
                fields = pickle.load(cast(IO[bytes], self.child.stdout))
                result = Result(check, **fields)
                if result.status == "not-run" or (
                    result.wrong and result.wrong.reply_kind == "broken"
                ):
                    return  # the target may mind running twice at once
                self.run.record(result)
                done()

    def stop(self) -> None:
        if self.child.returncode is None:
            kill_with_family(self.child, grace=1, warning=cast(IO[bytes], self.child.stdin).close)


def taken(pop: Callable[[], Check]) -> Check | None:
    """The other thread may have taken the last one."""
    try:
        return pop()
    except IndexError:
        return None


def serve() -> None:
    """The helper's side."""
    gc.set_threshold(100_000)
    program, effort, hypothesis_folder = pickle.load(sys.stdin.buffer)
    set_hypothesis_home_dir(hypothesis_folder)
    by_id = {check.id: check for check in all_checks()}
    run = Run(Program(*program), effort)
    try:
        with suppress(EOFError):
            while True:
                check_id, planned, progress = pickle.load(sys.stdin.buffer)
                run.planned = [by_id[name] for name in planned]
                run.statuses, run.failing = progress
                fields = vars(run.perform(by_id[check_id])).copy()
                del fields["check"]
                pickle.dump(fields, sys.stdout.buffer)
                sys.stdout.buffer.flush()
    finally:
        run.target.reset()
