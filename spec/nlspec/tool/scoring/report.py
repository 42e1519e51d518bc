"""The result on one screen: two tables, the rankings, and the conclusions."""

from collections.abc import Iterable
from itertools import pairwise

from nlspec.lessons.ranking import order
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import counted, digits, grid, markdown, plain, wrapped

from .conclusions import HEADLINE, listed, may_be_luck

LEGEND = 'Rankings, where ">?" is a lead that may be luck, by a paired bootstrap at 95%:'
SCHEME_NAMES = {"bare": "bare labels", "offsets": "spans by offset"}
SHORT_HEADINGS = {"entity_precision": "precision", "entity_recall": "recall"}


def report_text(result: Data, style: str, by_kind: bool = False) -> str:
    """Write the whole report, as text or Markdown, perhaps with the scores of each kind."""

    def lines(texts: Iterable[str], bullet: str = "") -> str:
        if style == "markdown":
            return "\n".join(bullet + markdown(text) for text in texts)
        return "\n".join(wrapped(plain(text), bullet, " " * len(bullet)) for text in texts)

    opening = lines([heading(result)]) + "\n" + lines(what_was_read(result["inputs"]), "- ")
    blocks = [opening, score_table(result, style)]
    if by_kind:
        blocks.append(kind_table(result, style))
    if result["baselines"]:
        blocks.append(baseline_table(result, style))
    if len(result["systems"]) > 1:
        rankings = [f"{metric}: {ranking(result, metric)}" for metric in result["rankings"]]
        blocks.append(lines([LEGEND]) + "\n" + lines(rankings, "- "))
    if said := result["conclusions"]:
        blocks.append(lines(["What to conclude:"]) + "\n" + lines(said, "- "))
    return "\n\n".join([*blocks, lines([result["signature"]])])


def heading(result: Data) -> str:
    """Say what was scored."""
    size, settings = result["size"], result["settings"]
    if settings["task"] == "summaries":
        return (
            f"{counted(size['texts'], 'text')}, whose references have "
            f"{size['reference_length']:.2f} tokens in the mean."
        )
    learnt_from = {"train": "the training file", "gold": "gold, since --train is not given"}
    return (
        f"{counted(size['sentences'], 'sentence')}, {counted(size['tokens'], 'token')} and "
        f"{counted(size['spans'], 'span')}. "
        f"The baselines learn from {learnt_from[settings['baselines']]}. "
        f"Overlap is of the {counted(size['marked_sentences'], 'sentence')} that gold marks."
    )


def what_was_read(inputs: list[Data]) -> list[str]:
    """Say how each input was read, and how it starts. Inputs that are alike share a line."""
    names_of: dict[str, list[str]] = {}
    for each in inputs:
        said = f'{manner(each)}, starting "{each["first"]}"'
        names_of.setdefault(said, []).append(each["name"])
    return [f"{some_names(names)}: {said}." for said, names in names_of.items()]


def some_names(names: list[str]) -> str:
    """Join the names of inputs, with the middle of a long list left out."""
    return listed(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more"


def manner(reading: Data) -> str:
    """Describe one reading: its format, field, scheme and size, and what was skipped."""
    said = [reading["format"]]
    if reading["field"] and not reading["field"].isdecimal():
        said.append(f"field {reading['field']}")
    elif reading["column"]:
        said.append(f"column {reading['column']}")
    if reading["scheme"]:
        said.append(SCHEME_NAMES.get(reading["scheme"], reading["scheme"]))
    said.append(counted(reading["count"], "sentence" if reading["scheme"] else "text"))
    if reading["paired_by"]:
        said.append(f"paired by {reading['paired_by']}")
    if reading["skipped"]:
        counts = [f"{what} ({count:,})" for what, count in reading["skipped"].items()]
        said.append(f"skipping {listed(counts)}")
    return ", ".join(said)


def kind_table(result: Data, style: str) -> str:
    """Write each system's entity scores for each kind, the best system first."""
    rows = [
        [name, kind, *(digits(column, value) for column, value in scores.items())]
        for name in order(result["systems"], "entity")
        for kind, scores in result["by_kind"][name].items()
    ]
    return grid(["system", "kind", "precision", "recall", "f1", "support"], rows, style)


def score_table(result: Data, style: str) -> str:
    """Write the scores of systems and dumb procedures, in the order of the headline metric."""
    scores = result["systems"] | result["dumb_procedures"]
    columns = list(next(iter(scores.values())))
    names = order(scores, HEADLINE[result["settings"]["task"]])
    rows = [[name, *(digits(column, scores[name][column]) for column in columns)] for name in names]
    headings = [SHORT_HEADINGS.get(column, column) for column in columns]
    return grid(["system", *headings], rows, style, tight=True)


def baseline_table(result: Data, style: str) -> str:
    """Write each metric's baseline beside the best score."""
    rows = []
    for metric in result["rankings"]:
        baseline = result["baselines"][metric]
        best = max(scores[metric] for scores in result["systems"].values())
        figures = f"{baseline:.4f}", f"{best:.4f}", f"{best - baseline:+.4f}", f"{1 - baseline:.4f}"
        rows.append([metric, result["baseline_by"][metric], *figures])
    headers = ["metric", "dumbest procedure", "baseline", "best", "difference", "room left"]
    return grid(headers, rows, style)


def ranking(result: Data, metric: str) -> str:
    """Write the ranking under one metric, with `>?` for a lead that may be luck."""
    groups = result["rankings"][metric]
    text = " = ".join(groups[0])
    for above, below in pairwise(groups):
        sign = ">?" if may_be_luck(result, metric, above[-1], below[0]) else ">"
        text += f" {sign} {' = '.join(below)}"
    return text
