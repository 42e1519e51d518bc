"""`nlspec render`, `nlspec proofread` and `nlspec init template`."""

import json
from argparse import Namespace
from pathlib import Path

from nlspec.tool.author.templates import proofreading
from nlspec.tool.author.templates.proofreading import SUFFIX, finding_text, template_of
from nlspec.tool.author.templates.rendering import Rendering
from nlspec.tool.check.options import Options
from nlspec.tool.core.display import counted, markdown, plain_lines
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.files import saved_like
from nlspec.tool.core.shells import expanded
from nlspec.tool.core.writing import require_outputs, write

from .fictions import chosen_fiction


def settings_of(options: Namespace) -> Options:
    fiction = chosen_fiction(options)
    return Options("lesson", fiction=fiction, timeout=options.timeout, encoding=options.encoding)


def render(options: Namespace) -> int:
    """Run `nlspec render`. A lesson with a finding is not written, and the status is then 1."""
    settings, status = settings_of(options), 0
    for template in map(Path, expanded(options.lessons)):
        lesson = template.with_suffix("")
        if template.suffix != SUFFIX:
            raise UserError(f"{template} is not a template. Give one such as {template}{SUFFIX}.")
        require_outputs([(lesson, lesson.suffix.lower())], [template, options.fiction])
        rendering = Rendering(template, settings)
        if findings := rendering.findings + rendering.script.check(every_check=False):
            ending = f"{lesson} was not written, because of {counted(len(findings), 'problem')}."
            status = 1
        else:
            write(
                lesson,
                saved_like(template, rendering.text, options.encoding),
                lesson.suffix.lower(),
            )
            checked = ", ".join(rendering.script.checked) or "none"
            ending = f"Wrote {lesson}. Operations that were checked in its code: {checked}."
        print(plain_lines("\n".join([*map(finding_text, findings), ending])))
    return status


def proofread(options: Namespace) -> int:
    """Run `nlspec proofread`. Return 1 if there is a finding."""
    settings = settings_of(options)
    lessons = expanded(options.lessons)
    renderings = [proofreading.proofread(Path(lesson), settings) for lesson in lessons]
    findings = [finding for each in renderings for finding in each.findings]
    ending = f"{counted(len(findings), 'problem')} in {counted(len(lessons), 'lesson')}."
    texts = [*map(finding_text, findings)]
    if options.format == "json":
        data = {
            "findings": [
                each._asdict() | {"certain": each.expected is not None} for each in findings
            ],
            "broken_claims": [claim for each in renderings for claim in each.broken_claims],
            "figures": sum(each.named_values for each in renderings),
            "output_lines": sum(each.output_lines for each in renderings),
        }
        print(json.dumps(data, indent=2))
    elif options.format == "markdown":
        items = ["- " + "\\\n  ".join(map(markdown, text.split("\n"))) for text in texts]
        print("\n".join([*items, "", ending]).lstrip())
    else:
        print(plain_lines("\n".join([*texts, ending])))
    return 1 if findings else 0


def import_lesson(options: Namespace) -> None:
    """Run `nlspec init template`, which overwrites nothing."""
    from nlspec.tool.author.templates.importing import Importer
    from nlspec.tool.author.templates.pins import read_pins

    if not options.file:
        raise UserError("give the lesson, as in `nlspec init template lesson.md`.")
    lesson, template = options.file, template_of(options.file)
    if template.exists():
        raise UserError(f"{template} already exists. To start again, move it away first.")
    settings = settings_of(options)
    pins = read_pins(options.pins, options.encoding) if options.pins else {}
    importer = Importer(lesson, settings, pins)
    source = importer.template()
    rendering = Rendering(template, settings, source, importer.script.study)
    if difference := next(proofreading.differences(lesson, importer.text, rendering.text), None):
        raise UserError(
            f"{lesson}:{difference.line}: the template would not reproduce this line, so it was "
            "not written. Does the code print something different each time?"
        )
    write(template, saved_like(lesson, source, options.encoding), None)
    left = f"{counted(len(rendering.findings), 'number')} left for you to mark"
    print(plain_lines(f"Wrote {template}, with {left}. Review it, and then run `nlspec render`."))
    if options.fiction or options.set or options.seed is not None:
        print("Give `render` and `proofread` the same --fiction, --set and --seed as this command.")
