"""How the reference reaches an answer, step by step, with the rule behind each step.

Every figure comes from the reference's own functions, so no rule is written a second time.

steps        a step, and how a calculation is written out
texts        tokens, overlap, the content check and lesson 1's scores
drawing      the random stream, and the draws of a note
learning     gold, rates and votes: the procedures and the systems
metrics      spans, lesson 2's four metrics, and their baselines
"""

from collections.abc import Callable, Iterator

from nlref.validity import checked
from nlspec.contract.json_values import JsonPath
from nlspec.contract.operations import Request

from . import drawing, learning, metrics, texts
from .steps import Step, step_lines

# For each operation, a function of the focus and of its arguments.
CALCULATIONS: dict[str, Callable[..., Iterator[Step]]] = {
    "tokenize": texts.tokenize,
    "overlap": texts.overlap,
    "balanced": texts.balanced,
    "random_stream": drawing.random_stream,
    "corpus": drawing.corpus,
    "content_ok": texts.content_ok,
    "summarize": learning.summarize,
    "score_summaries": texts.score_summaries,
    "gold_labels": learning.gold_labels,
    "label_tokens": learning.label_tokens,
    "spans": metrics.spans,
    "token_accuracy": metrics.token_accuracy,
    "entity_scores": metrics.entity_scores,
    "document_kind": metrics.document_kind,
    "document_accuracy": metrics.document_accuracy,
    "marked_recall": metrics.marked_recall,
    "baselines": metrics.baselines,
}


def calculation(request: Request, focus: JsonPath = ()) -> list[Step]:
    """List the steps to the answer of a request that has one, or to its part at `focus`.

    An operation that has no calculation yet gets no steps.
    """
    arguments = dict(request.arguments)
    if "fiction" in arguments:
        arguments["fiction"] = checked(arguments["fiction"])
    steps = CALCULATIONS.get(request.operation)
    return list(steps(focus, **arguments)) if steps else []


def calculation_lines(request: Request, focus: JsonPath, width: int) -> list[str]:
    """Write out how the reference reaches the part of its answer that is at the path `focus`."""
    return step_lines(calculation(request, focus), width)
