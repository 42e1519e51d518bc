"""The printed report of `nlspec score`."""

from collections import defaultdict
from itertools import pairwise

from nlspec.lessons.ranking import order
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import counted, digits, grid, markdown, plain, wrapped

from .conclusions import listed

HEADLINE = {"labels": "entity", "summaries": "f1"}  # the metric that is usually reported
LEGEND = 'Rankings (">?" marks a lead that may be luck, according to a paired bootstrap at 95%):'
SIZES = {
    "labels": "Sentences: {sentences:,}. Marked by gold: {marked_sentences:,}. Tokens: {tokens:,}. "
    "Spans: {spans:,}. Baselines from: {baselines}.",
    "summaries": "Texts: {texts:,}. Mean number of tokens in a reference: {reference_length:.2f}.",
}
SHORT_HEADINGS = {"entity_precision": "precision", "entity_recall": "recall"}


def report_text(result: Data, style: str, by_kind: bool = False) -> str:
    """Write the report as text or as Markdown. `by_kind` adds the entity scores of each kind."""

    def paragraph(title: str, *points: str) -> str:
        if style == "markdown":
            return "\n- ".join(map(markdown, [title, *points]))
        return "\n".join([plain(title), *(wrapped(plain(point), "- ", "  ") for point in points)])

    sizes = SIZES[result["settings"]["task"]].format_map(result["settings"] | result["size"])
    blocks = [paragraph(sizes, *descriptions(result["inputs"])), score_table(result, style)]
    if by_kind:
        blocks.append(kind_table(result, style))
    if result["baselines"]:
        blocks.append(baseline_table(result, style))
    if len(result["systems"]) > 1:
        blocks.append(paragraph(LEGEND, *(ranking(result, name) for name in result["rankings"])))
    if result["conclusions"]:
        blocks.append(paragraph("Conclusions:", *result["conclusions"]))
    return "\n\n".join([*blocks, paragraph(result["signature"])])


def descriptions(inputs: list[Data]) -> list[str]:
    """Say how each input was read, and how it starts. Inputs that are alike share a line."""
    names_with = defaultdict(list)
    for each in inputs:
        facts = {
            "{}": each["format"],
            "field {}": each["field"] or each["column"],
            "scheme {}": each["scheme"],
            "paired by {}": each["paired_by"],
        }
        said = [text.format(value) for text, value in facts.items() if value]
        said.append(counted(each["count"], "sentence" if each["scheme"] else "text"))
        if skipped := sum(each["skipped"].values()):
            said.append(f"{counted(skipped, 'line')} skipped")
        description = f'{", ".join(said)}, starting "{each["first"]}"'
        names_with[description].append(each["name"])
    return [f"{listed(names)}: {description}" for description, names in names_with.items()]


def score_table(result: Data, style: str) -> str:
    scores = result["systems"] | result["dumb_procedures"]
    names = order(scores, HEADLINE[result["settings"]["task"]])
    rows = [[name, *cells(scores[name])] for name in names]
    headings = [SHORT_HEADINGS.get(metric, metric) for metric in scores[names[0]]]
    return grid(["system", *headings], rows, style, tight=True)


def kind_table(result: Data, style: str) -> str:
    rows = [
        [name, kind, *cells(scores)]
        for name in order(result["systems"], "entity")
        for kind, scores in result["by_kind"][name].items()
    ]
    return grid(["system", "kind", "precision", "recall", "f1", "support"], rows, style)


def baseline_table(result: Data, style: str) -> str:
    rows = []
    for metric in result["rankings"]:
        baseline = result["baselines"][metric]
        best = max(scores[metric] for scores in result["systems"].values())
        numbers = {"baseline": baseline, "best": best, "difference": best - baseline}
        rows.append([metric, result["baseline_by"][metric], *cells(numbers)])
    return grid(["metric", "dumbest procedure", *numbers], rows, style)


def cells(numbers: Data) -> list[str]:
    return [digits(heading, number) for heading, number in numbers.items()]


def ranking(result: Data, metric: str) -> str:
    groups = result["rankings"][metric]
    lucky = {(x["ahead"], x["behind"]) for x in result["leads"][metric] if x["may_be_luck"]}
    text = f"{metric}: {' = '.join(groups[0])}"
    for above, below in pairwise(groups):
        sign = ">?" if (above[-1], below[0]) in lucky else ">"
        text += f" {sign} {' = '.join(below)}"
    return text
