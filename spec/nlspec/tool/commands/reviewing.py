"""`nlspec tables`, `trace`, `claims`, `diff` and `sweep`: the commands that read a fiction."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from nlref.fiction import Fiction
from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data, all_tables
from nlspec.tool.basics.display import Section, plain, render, shorten
from nlspec.tool.basics.files import FileKind, require_outputs, write
from nlspec.tool.basics.folders import PUBLISHED
from nlspec.tool.readers.fiction_warnings import warnings_about
from nlspec.tool.readers.fictions import read_fiction
from nlspec.tool.reports.lesson_tables import lesson_sections
from nlspec.tool.review import diff as diffing
from nlspec.tool.review import plots
from nlspec.tool.review import sweep as sweeping
from nlspec.tool.review import trace as tracing

SWEEP = FileKind("the JSON of a sweep", (".json",), r'\{\s*"seeds":')


def load(path: Path | None, seed: int | None = None) -> Fiction:
    fiction = read_fiction(path or PUBLISHED, seed)
    for warning in warnings_about(fiction):
        print(plain(f"nlspec: warning: {path}: {shorten(warning, 300)}"), file=sys.stderr)
    return fiction


def emit(style: str, data: Data, sections: list[Section]) -> None:
    print(json.dumps(data, indent=2) if style == "json" else render(sections, style))


def tables(options: Namespace) -> None:
    require_outputs([(options.plot, plots.PICTURE)], [options.fiction])
    if options.plot:
        plots.require_plottable(options.plot)
    study = Study(load(options.fiction, options.seed))
    data = all_tables(study)
    if options.plot:
        plots.plot_tables(data, options.plot)
    sections = list(lesson_sections(study, data).values())
    emit(options.format, {"seed": study.fiction.seed, **data}, sections)


def trace(options: Namespace) -> None:
    data = tracing.trace(Study(load(options.fiction, options.seed)), options.number)
    emit(options.format, data, tracing.trace_sections(data))


def claims(options: Namespace) -> None:
    study = Study(load(options.fiction, options.seed))
    data, rows = {}, []
    for name, (holds, evidence) in judge_all(study).items():
        claim = CLAIMS[name]
        data[name] = {
            "holds": holds,
            "law": claim.law,
            "says": claim.sentence,
            "evidence": evidence,
        }
        outcome = "holds" if holds else "BROKEN"
        rows.append([name, f"{outcome} (law)" if claim.law else outcome, claim.sentence, evidence])
    seed = study.fiction.seed
    held = [name for name in data if data[name]["holds"]]
    title = f"Under seed {seed}, {len(held)} of the {len(data)} claims hold"
    section = Section(
        title, ["claim", "outcome", "it says", "evidence"], rows, widths=[None, None, 42, 36]
    )
    emit(options.format, {"seed": seed, "claims": data}, [section])


def diff(options: Namespace) -> int:
    old, new = load(options.old), load(options.new)
    data = diffing.diff(Study(old), Study(new))
    emit(options.format, data, diffing.diff_sections(data))
    return int(data["different"])


def sweep(options: Namespace) -> None:
    require_outputs([(options.json, SWEEP), (options.plot, plots.PICTURE)], [options.fiction])
    if options.plot:
        plots.require_plottable(options.plot)
    data = sweeping.sweep(load(options.fiction, options.seed), options.seeds, options.workers)
    if options.json:
        write(options.json, json.dumps(data, indent=2) + "\n", SWEEP)
    if options.plot:
        plots.plot_sweep(data, options.plot)
    print(render(sweeping.sweep_sections(data)))
