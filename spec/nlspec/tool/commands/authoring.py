"""`nlspec tables`, `trace`, `claims`, `diff` and `sweep`, the commands that compute from a fiction.

Each imports the larger modules that it needs as it runs, so that the others start quickly.
"""

import json
from argparse import Namespace
from pathlib import Path

from nlspec import DEFAULT_TIMEOUT
from nlspec.lessons.claims import CLAIMS
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data, all_tables
from nlspec.tool.author.claims import claims_data, claims_section
from nlspec.tool.author.figures import claims_named, made_claims
from nlspec.tool.author.lesson_tables import lesson_sections
from nlspec.tool.core.display import Section, render
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.writing import require_outputs, write

from .fictions import chosen_fiction, load


def emit(style: str, data: Data, sections: list[Section]) -> None:
    """Print the data as JSON, or else the sections as text or Markdown."""
    print(json.dumps(data, indent=2) if style == "json" else render(sections, style))


def require_plot(path: Path | None, *inputs: Path | None) -> None:
    """Reject a --plot that cannot be drawn or written, before any work is done."""
    if path:
        from nlspec.tool.core import drawing

        drawing.require_plottable(path, inputs)


def tables(options: Namespace) -> int:
    """Run `nlspec tables`."""
    if options.impl is not None or options.cmd is not None:
        return implementation_tables(options)
    require_plot(options.plot, options.fiction, options.own)
    study, standings, own_sections = Study(chosen_fiction(options)), {}, []
    if options.own:
        from nlspec.tool.author import own_rows

        own_rows.add_to(study, options.own, options.encoding)
        standings["standings"] = own_rows.standings(study)
        own_sections = own_rows.standing_sections(standings["standings"])
    data = all_tables(study)
    if options.plot:
        from nlspec.tool.author.plots import plot_tables

        plot_tables(data, options.plot)
    sections = [*lesson_sections(study, data).values(), *own_sections]
    emit(options.format, {"seed": study.fiction.seed, **data, **standings}, sections)
    return 0


def implementation_tables(options: Namespace) -> int:
    """Run `nlspec tables --impl` or `--cmd`. Return 1 unless every cell is right."""
    from nlspec.contract.limits import MOST_NOTES
    from nlspec.tool.author.implementation_tables import ImplementationTables
    from nlspec.tool.check.implementations.program import Program
    from nlspec.tool.check.implementations.python import PythonProgram
    from nlspec.tool.check.options import Options

    if options.own or options.plot or None not in (options.impl, options.cmd):
        raise UserError("give either --impl or --cmd, not both, and without --with or --plot.")
    study = Study(chosen_fiction(options))
    # A fiction may be beyond the contract's limits, so the limits on a reply grow with it.
    scale = (study.fiction.train_size + study.fiction.held_out_size) // MOST_NOTES + 1
    timeout = DEFAULT_TIMEOUT * scale
    if options.cmd is not None:
        program = Program.from_command(options.cmd, timeout)
    else:
        program = PythonProgram(Options(options.impl, timeout=timeout, encoding=options.encoding))
    program.longest_reply *= scale
    own = ImplementationTables(program, study)
    emit(options.format, {"seed": study.fiction.seed, **own.data()}, own.sections(program.name))
    return 1 if own.differences or own.not_computed else 0


def trace(options: Namespace) -> None:
    """Run `nlspec trace`."""
    from nlspec.tool.author.trace import trace, trace_sections

    study = Study(chosen_fiction(options))
    data = trace(study, options.number)
    emit(options.format, data, trace_sections(study, data))


def claims(options: Namespace) -> None:
    """Run `nlspec claims`."""
    made = made_claims(options.retracted)
    data = claims_data(Study(chosen_fiction(options)), made)
    emit(options.format, data, [claims_section(data)])


def diff(options: Namespace) -> int:
    """Run `nlspec diff`. Return 1 if the fictions differ."""
    from nlspec.tool.author.diff import diff, diff_sections

    if not options.old and not options.set:
        raise UserError("give the new fiction's file, or change a setting with --set KEY=VALUE.")
    # If only one file is given, it is the new fiction.
    old = load(options.old if options.new else None, options.encoding)
    new = load(options.new or options.old, options.encoding, changes=options.set)
    data = diff(Study(old), Study(new))
    if options.seeds:
        from nlspec.tool.author.sweep import compare_sweeps

        data["shares"] = compare_sweeps(old, new, options.seeds, options.workers)
    emit(options.format, data, diff_sections(data))
    return int(data["different"])


def sweep(options: Namespace) -> int:
    """Run `nlspec sweep`. Return 1 if --require is not met."""
    from nlspec.tool.author.plots import plot_sweep
    from nlspec.tool.author.sweep import SWEPT, Sweep, run_sweep, sweep_sections

    require_outputs([(options.json, ".json")], [options.fiction])
    require_plot(options.plot, options.fiction, options.json)
    wanted = claims_named(options.only) or CLAIMS
    names = tuple(name for name in CLAIMS if name in wanted)
    made = [name for name in made_claims(options.retracted) if name in wanted]
    if options.require is not None and not made:
        raise UserError("all of these claims are retracted, so --require has nothing to test.")
    plan = Sweep(chosen_fiction(options), names, () if options.only else SWEPT)
    data = run_sweep(plan, options.seeds, options.workers, options.require, made)
    try:
        if options.json:
            write(options.json, json.dumps(data, indent=2) + "\n", ".json")
        if options.plot:
            plot_sweep(data, options.plot)
    finally:  # so that a full disk does not lose the result
        print(render(sweep_sections(data)))
    return 1 if data["required"] and data["required"]["unmet"] else 0
