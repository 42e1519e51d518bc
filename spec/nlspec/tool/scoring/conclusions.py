"""The sentences at the end of a report, which say what the scores mean."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from nlspec.lessons.ranking import comparable
from nlspec.lessons.tables import Data

from .errors import some_of

FEW = 30  # With fewer texts or sentences than this, the bootstrap's intervals are too narrow.
# These are the markers that tokenizers and models leave in a text. Each pattern is listed under a
# character that it needs, because a search for that character is much faster.
MARKERS = {
    "<": r"</?(?i:[nqst]|br ?/?|pad|unk|[bes]os|sep|mask|s_sep|extra_id_\d+|\|\w+\|)>",
    "[": r"\[(?:CLS|SEP|PAD|UNK|MASK|[BE]OS|X_SEP|/?INST|unused\d+)\]",
    "@": r"@@(?=\s|$)|@[-,.]@|@highlight|@entity(?=\d)",
    "#": r"##(?<=\w ##)(?=\w)",
    "▁": "▁",
    "Ġ": r"Ġ(?=\w+ ?Ġ)",
    "-": r"-(?i:[lr][rsc]b)-",
    "&": r"&(?:apos|quot|amp|#\d+);",
    "\\": r"\\n",
    "_": r"__(?:start|end|null|unk|newln)__",
}


def conclusions(result: Data) -> Iterator[str]:
    """Say what the scores mean. Metrics with the same finding share a sentence."""
    metrics_with = defaultdict(list)
    for metric in result["rankings"]:
        for finding, names in findings(result, metric).items():
            if names:
                metrics_with[finding.format(listed(sorted(names)))].append(metric)
    for finding, metrics in metrics_with.items():
        yield f"On {listed(metrics)}, {finding}."
    if not result["baselines"]:
        yield "There is no baseline. Add --source to see what a copy of the source scores."
    if next(iter(result["size"].values())) < FEW:
        yield "With so little data any lead may be luck, whatever the bootstrap says."


def findings(result: Data, metric: str) -> dict[str, list[str]]:
    """Return each thing that could be said of one metric, with the systems that it applies to."""
    found = {}
    if len(result["systems"]) > 1:
        found["the highest score goes to {}"] = result["rankings"][metric][0]
    baseline = result["baseline_by"].get(metric)
    if comparable(result["baselines"].get(metric, 0)) == 1:
        found["no system can beat the baseline, because {} scores 1"] = [baseline]
    else:
        failing = found["the baseline is at least as good as {}"] = []
        lucky = found["{} may beat the baseline only by luck"] = []
        for lead in result["leads"][metric]:
            if lead["behind"] == baseline and comparable(lead["lead"]) <= 0:
                failing.append(lead["ahead"])
            elif lead["behind"] == baseline and lead["may_be_luck"]:
                lucky.append(lead["ahead"])
    if "filler" in result and metric in ("recall", "f1"):
        rises = found["padding with the references' commonest words raises the score of {}"] = []
        for name, padded in result["filler"].items():
            rise = max(row[metric] for row in padded.values()) - result["systems"][name][metric]
            if comparable(rise) > 0:
                rises.append(f"{name} by {rise:.4f}")
    return found


def remarks_on_texts(
    references: list[list[str]], systems: dict[str, list[str]], vocabulary: list[str]
) -> Iterator[str]:
    """Point out anything in the texts that a reader should know before trusting the scores."""
    if (most := max(map(len, references))) > 1:
        yield f"A text has up to {most} references, and is scored against the best of them."
    for name, texts in systems.items():
        if empty := sum(not text.strip() for text in texts):
            yield f"In {name}, the summary is empty for {empty:,} of the texts, and scores 0."
    for name, own in [("the references", chain(*references)), *systems.items()]:
        text = "\n".join(own)
        patterns = [pattern for character, pattern in MARKERS.items() if character in text]
        if markers := {marker for pattern in patterns for marker in re.findall(pattern, text)}:
            yield f"In {name}, these tokenizer markers count as text: {some_of(sorted(markers))}."
    letters = [x for x in dict.fromkeys("".join(vocabulary)) if x.isalnum() and not x.isascii()]
    if letters:
        yield (
            f"The texts have letters that rouge-score would drop, such as {listed(letters[:3])}. "
            "They count here, so its scores would differ."
        )


def listed(names: list[str]) -> str:
    """Join names as in "a, b and c"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
