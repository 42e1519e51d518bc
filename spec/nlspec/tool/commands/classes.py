"""`nlspec check` on several targets. Each gets a command of its own, so none can harm another."""

import json
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from tqdm import tqdm

from nlspec.tool.basics.errors import UserError
from nlspec.tool.basics.files import FileKind, make_folder, require_outputs, write
from nlspec.tool.basics.machine import cores
from nlspec.tool.check.options import Options
from nlspec.tool.checking import suite
from nlspec.tool.checking.verdicts import exit_status
from nlspec.tool.model.checks import Effort
from nlspec.tool.reports.classes import (
    CLASS_CSV,
    TEXT_REPORT,
    Entry,
    class_json,
    class_text,
    csv_text,
    file_names,
    worst_verdict,
)
from nlspec.tool.reports.export import JSON_REPORT, as_json_file, json_data
from nlspec.tool.reports.report import Report

Outputs = list[tuple[Path | None, FileKind]]


def check_class(each_target: list[Options], options: Namespace) -> int:
    for flag in ("junit-xml", "known", "write-known"):
        if getattr(options, flag.replace("-", "_")):
            raise UserError(f"--{flag} is for one target. Check them one at a time.")
    suite.select(suite.all_checks(), options.only, options.strict, options.quick)
    names = [each.name for each in each_target]
    require_class_outputs(options, names, [(options.json, JSON_REPORT)], map(Path, names))

    flags = [f"--only={name}" for name in options.only]
    flags += ["--quick"] if options.quick else []
    commands = [[*each.command_line(), *flags] for each in each_target]
    entries = Checkers(options.workers or cores()).run(names, commands)

    if options.json:
        write(options.json, class_json(entries), JSON_REPORT)
    write_class_files(options, entries)
    print(class_text(entries, options.reports))
    return exit_status(worst_verdict(entries), options.allow_partial)


def require_class_outputs(
    options: Namespace, names: list[str], others: Outputs, inputs: Iterable[Path | None]
) -> None:
    outputs: Outputs = [*others, (options.csv, CLASS_CSV)]
    if options.reports:
        make_folder(options.reports)
        for name in file_names(names):
            outputs.append((options.reports / f"{name}.txt", TEXT_REPORT))
            outputs.append((options.reports / f"{name}.json", JSON_REPORT))
    require_outputs(outputs, inputs)


def write_class_files(options: Namespace, entries: list[Entry]) -> None:
    if options.csv:
        write(options.csv, csv_text(entries), CLASS_CSV)
    if options.reports:
        for name, entry in zip(file_names([each.name for each in entries]), entries, strict=True):
            write(options.reports / f"{name}.txt", f"{entry.text}\n", TEXT_REPORT)
            write(options.reports / f"{name}.json", as_json_file(entry.report), JSON_REPORT)


class Checkers:
    """The running commands. When we are stopped they are too, and they stop their targets."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self.children: list[subprocess.Popen[bytes]] = []
        self.is_stopped = False
        self.lock = Lock()

    def run(self, names: list[str], commands: list[list[str]]) -> list[Entry]:
        with TemporaryDirectory() as folder, ThreadPoolExecutor(self.workers) as pool:
            paths = [Path(folder) / f"{number}.json" for number in range(len(names))]
            try:
                entries = pool.map(self.entry, names, commands, paths)
                return list(tqdm(entries, total=len(names), leave=False, disable=None))
            finally:
                self.stop()

    def stop(self) -> None:
        with self.lock:
            self.is_stopped = True
            for child in self.children:
                child.terminate()

    def entry(self, name: str, arguments: list[str], path: Path) -> Entry:
        command = [sys.executable, "-P", "-m", *arguments]
        with self.lock:
            if self.is_stopped:
                return without_verdict(name, "it was not reached.")
            child = subprocess.Popen(
                [*command, "--workers=1", f"--json={path}"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
            self.children.append(child)
        text = "\n".join(child.communicate()[0].decode(errors="replace").splitlines())
        said = text.removeprefix("nlspec: ")
        if not path.exists():
            return without_verdict(name, said or "its check was killed.")
        return Entry(name, json.loads(path.read_text("utf-8")), said)


def without_verdict(name: str, reason: str) -> Entry:
    return Entry(name, json_data(Report(name, [], Effort(), [], []), reason), reason)
