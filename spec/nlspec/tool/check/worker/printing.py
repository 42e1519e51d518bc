"""Running a lesson's code piece by piece, to see what each piece prints.

An answer has `outputs`, in the form in which a notebook stores them.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from .capture import Capture
from .loading import Code
from .statements import execute, new_module, statements_of


def runner_for(target: str, code: Code, kernel: str, packages: str, has_examples: bool) -> Any:
    """Start a lesson in its own folder: a notebook in the file `kernel`, or else as a script."""
    os.environ["MPLBACKEND"] = "agg"  # or a picture would wait to be closed
    runner: Any
    if kernel:
        from runpy import run_path

        sys.path.append(packages)  # ours come last, for an interpreter with no IPython
        runner = run_path(kernel)["Kernel"](target, Capture)
    else:
        runner = Script(target, code, has_examples)
    folder = Path(target).parent
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    return runner


class Script:
    """A lesson that runs as a script does. Its examples with prompts share its names."""

    def __init__(self, target: str, code: Code, has_examples: bool) -> None:
        self.statements = statements_of(target, code)
        self.doctest: Any = None
        if has_examples:
            import doctest

            self.doctest, self.examples = doctest, doctest.DebugRunner(verbose=False)
        module = sys.modules["__main__"] = new_module(target)
        self.names = vars(module)
        self.names.update(__name__="__main__", __file__=target)
        self.has_ended = False
        self.capture = Capture()

    def statement(self, number: int) -> dict[str, Any]:
        """Run one top-level statement."""
        try:
            if not self.has_ended:
                execute(self.statements[number], self.names)
        except SystemExit as ended:
            if ended.code:
                raise
            self.has_ended = True
        return {"outputs": [self.capture.stdout()], "stderr": self.capture.stderr()}

    def example(self, source: str) -> dict[str, Any]:
        """Run one example with doctest. It has `passed` if doctest accepts what it shows."""
        test = self.doctest.DocTestParser().get_doctest(source, {}, "example", None, 0)
        test.globs = self.names
        outputs = []
        try:
            self.examples.run(test, clear_globs=False)
        except self.doctest.UnexpectedException as unexpected:
            raise unexpected.exc_info[1].with_traceback(None) from None
        except self.doctest.DocTestFailure as failure:
            outputs.append({"text": failure.got})
        printed = [self.capture.stdout(), *outputs]
        return {"outputs": printed, "stderr": self.capture.stderr(), "passed": not outputs}
