"""`nlspec tables`, `trace`, `claims`, `diff` and `sweep`: the commands that read a fiction."""

import json
from argparse import Namespace

from nlspec import DEFAULT_TIMEOUT
from nlspec.contract.limits import MOST_NOTES
from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data, all_tables
from nlspec.tool.author import diff as diffing
from nlspec.tool.author import own_rows, plots
from nlspec.tool.author import sweep as sweeping
from nlspec.tool.author import trace as tracing
from nlspec.tool.author.figures import claims_named, made_claims
from nlspec.tool.author.implementation_tables import TargetTables
from nlspec.tool.author.lesson_tables import claims_data, claims_section, lesson_sections
from nlspec.tool.check.implementations.program import Program
from nlspec.tool.check.implementations.python import PythonProgram
from nlspec.tool.check.options import Options
from nlspec.tool.core import drawing
from nlspec.tool.core.display import Section, render
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import FileKind, require_outputs, write

from .fictions import chosen_fiction, load

SWEEP = FileKind("the JSON of a sweep", (".json",))


def emit(style: str, data: Data, sections: list[Section]) -> None:
    """Print the data as JSON, or else the sections in a style."""
    print(json.dumps(data, indent=2) if style == "json" else render(sections, style))


def tables(options: Namespace) -> int:
    """Run `nlspec tables`."""
    if options.impl is not None or options.cmd is not None:
        return tables_of_a_target(options)
    require_outputs([(options.plot, drawing.PICTURE)], [options.fiction, options.own])
    if options.plot:
        drawing.require_plottable(options.plot)
    study = Study(chosen_fiction(options))
    if options.own:
        own_rows.add_to(study, options.own, options.encoding)
    data = all_tables(study)
    if options.plot:
        plots.plot_tables(data, options.plot)
    sections = list(lesson_sections(study, data).values())
    if options.own:
        data["standings"] = own_rows.standings(study)
        sections += own_rows.standing_sections(data["standings"])
    emit(options.format, {"seed": study.fiction.seed, **data}, sections)
    return 0


def tables_of_a_target(options: Namespace) -> int:
    """Run `nlspec tables --impl` or `--cmd`. Return 1 unless every cell is right."""
    if options.impl is not None and options.cmd is not None:
        raise UserError("give --impl or --cmd, not both.")
    if options.own or options.plot:
        raise UserError("--with and --plot go with the reference's tables, not --impl or --cmd.")
    study = Study(chosen_fiction(options))
    # A fiction may be beyond the contract's limits, so the limits on a reply grow with it.
    scale = (study.fiction.train_size + study.fiction.held_out_size) // MOST_NOTES + 1
    timeout = DEFAULT_TIMEOUT * scale
    if options.cmd is not None:
        target = Program.from_command(options.cmd, timeout)
    else:
        target = PythonProgram(Options(options.impl, timeout=timeout, encoding=options.encoding))
    target.longest_reply *= scale
    own = TargetTables(target, study)
    sections = [*lesson_sections(study, own.right, own.text_of).values()]
    sections += own.closing_sections(target.name)
    emit(options.format, {"seed": study.fiction.seed, **own.data()}, sections)
    return 0 if own.are_right else 1


def trace(options: Namespace) -> None:
    """Run `nlspec trace`."""
    study = Study(chosen_fiction(options))
    data = tracing.trace(study, options.number)
    emit(options.format, data, tracing.trace_sections(study, data))


def claims(options: Namespace) -> None:
    """Run `nlspec claims`."""
    made = made_claims(options.retracted)
    study = Study(chosen_fiction(options))
    data = claims_data(study, made)
    emit(options.format, data, [claims_section(data)])


def diff(options: Namespace) -> int:
    """Run `nlspec diff`. Return 1 if the fictions differ."""
    files = [path for path in (options.old, options.new) if path]
    if not files and not options.set:
        raise UserError("give the new fiction's file, or change a setting with --set KEY=VALUE.")
    old = load(files[0] if len(files) == 2 else None, options.encoding)
    new = load(files[-1] if files else None, options.encoding, changes=options.set)
    data = diffing.diff(Study(old), Study(new))
    if options.seeds:
        data["shares"] = diffing.seeds_held(old, new, options.seeds, options.workers)
    emit(options.format, data, diffing.diff_sections(data))
    return int(data["different"])


def sweep(options: Namespace) -> int:
    """Run `nlspec sweep`. Return 1 if --require is not met."""
    require_outputs([(options.json, SWEEP), (options.plot, drawing.PICTURE)], [options.fiction])
    if options.plot:
        drawing.require_plottable(options.plot)
    wanted = claims_named(options.only) or CLAIMS
    names = tuple(name for name in CLAIMS if name in wanted)
    made = tuple(name for name in made_claims(options.retracted) if name in names)
    tables = () if options.only else sweeping.SWEPT
    question = sweeping.Question(chosen_fiction(options), names, tables)
    requirement = None
    if options.require is not None:
        if not made:
            raise UserError("these claims are retracted, so --require has nothing to judge.")
        requirement = sweeping.Requirement(options.require, made)
    data = sweeping.sweep(question, options.seeds, options.workers, requirement, made)
    try:
        if options.json:
            write(options.json, json.dumps(data, indent=2) + "\n", SWEEP)
        if options.plot:
            plots.plot_sweep(data, options.plot)
    finally:  # so that a full disk does not lose the result
        print(render(sweeping.sweep_sections(data)))
    return 1 if requirement and data["required"]["unmet"] else 0
