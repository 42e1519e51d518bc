"""The result on one screen: two tables, the rankings, and the conclusions."""

from collections.abc import Iterable
from itertools import pairwise

from nlspec.lessons.ranking import order
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import counted, digits, grid, markdown, plain, wrapped

from .conclusions import HEADLINE, may_be_luck

LEGEND = 'Rankings, where ">?" is a lead that may be luck, by a paired bootstrap at 95%:'


def report_text(result: Data, style: str) -> str:
    """Write the whole report, as text or Markdown."""

    def lines(texts: Iterable[str], bullet: str = "") -> str:
        if style == "markdown":
            return "\n".join(bullet + markdown(text) for text in texts)
        return "\n".join(wrapped(plain(text), bullet, " " * len(bullet)) for text in texts)

    blocks = [lines([heading(result)]), score_table(result, style)]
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
            f"{size['reference_length']:.2f} tokens in the mean. ROUGE-L is not computed."
        )
    scheme = "bare labels" if settings["scheme"] == "bare" else f"in {settings['scheme']}"
    learnt_from = {"train": "the training file", "gold": "gold, since --train is not given"}
    return (
        f"{counted(size['sentences'], 'sentence')}, {counted(size['tokens'], 'token')} and "
        f"{counted(size['spans'], 'span')}. "
        f"The tags are {scheme}. The baselines learn from {learnt_from[settings['baselines']]}. "
        f"Overlap is of the {counted(size['marked_sentences'], 'sentence')} that gold marks."
    )


def score_table(result: Data, style: str) -> str:
    """Write the scores of systems and dumb procedures, in the order of the headline metric."""
    scores = result["systems"] | result["dumb_procedures"]
    columns = list(next(iter(scores.values())))
    names = order(scores, HEADLINE[result["settings"]["task"]])
    rows = [[name, *(digits(column, scores[name][column]) for column in columns)] for name in names]
    headings = [column.replace("entity_", "") for column in columns]
    return grid(["system", *headings], rows, style)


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
