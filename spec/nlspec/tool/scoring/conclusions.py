"""What the scores mean, in plain sentences."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from nlspec.lessons.ranking import comparable
from nlspec.lessons.tables import Data

HEADLINE = {"labels": "entity", "summaries": "f1"}  # the metric that is usually reported
LITTLE_ROOM = 0.1
FEW = 30  # texts or sentences, below which a bootstrap's intervals are too narrow


def may_be_luck(result: Data, metric: str, ahead: str, behind: str) -> bool:
    leads = result["leads"][metric]
    return any(x["may_be_luck"] for x in leads if (x["ahead"], x["behind"]) == (ahead, behind))


def listed(names: Iterable[str]) -> str:
    """Join names as in "a, b and c"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def conclusions(result: Data) -> list[str]:
    """Write all the conclusions."""
    said = [*against_baselines(result), *winners(result), *room(result), *padding(result)]
    if not result["baselines"]:
        said.append("There is no baseline. Give --source, to see what the copy and the lead get.")
    if next(iter(result["size"].values())) < FEW:
        said.append("With so little data any lead may be luck, whatever the bootstrap says.")
    return said


def against_baselines(result: Data) -> Iterator[str]:
    """Say which systems fail to beat a baseline, or may beat it by luck.

    A baseline of 1 is left out.
    """
    metrics_of: dict[str, list[str]] = defaultdict(list)  # by what is to be said of them
    for metric in result["rankings"]:
        if comparable(result["baselines"].get(metric, 1)) == 1:
            continue
        dumb = result["baseline_by"][metric]
        leads = [lead for lead in result["leads"][metric] if lead["behind"] == dumb]
        failing = sorted(lead["ahead"] for lead in leads if comparable(lead["lead"]) <= 0)
        lucky = sorted({lead["ahead"] for lead in leads if lead["may_be_luck"]} - set(failing))
        if failing:
            verb = "fails" if len(failing) == 1 else "fail"
            metrics_of[f"{listed(failing)} {verb} to beat the baseline"].append(metric)
        if lucky:
            metrics_of[f"{listed(lucky)} may be above the baseline only by luck"].append(metric)
    for said, metrics in metrics_of.items():
        yield f"On {listed(metrics)}, {said}."
    if result["baselines"] and not metrics_of:
        yield "Every system beats each baseline that can be beaten."


def winners(result: Data) -> Iterator[str]:
    """Say who wins on each metric, and whether the main lead may be luck."""
    if len(result["systems"]) == 1:
        return
    metrics_of: dict[str, list[str]] = {}
    for metric, groups in result["rankings"].items():
        metrics_of.setdefault(" = ".join(groups[0]), []).append(metric)
    firsts = [set(groups[0]) for groups in result["rankings"].values()]
    if always := set.intersection(*firsts):
        yield f"First on every metric: {listed(sorted(always))}."
    else:
        wins = [f"{name} on {listed(metrics)}" for name, metrics in metrics_of.items()]
        yield f"The winner changes with the metric: {'; '.join(wins)}."
    headline = HEADLINE[result["settings"]["task"]]
    [winner, *_], *others = result["rankings"][headline]
    rivals = [name for group in others for name in group]
    if close := [name for name in rivals if may_be_luck(result, headline, winner, name)]:
        yield f"On {headline}, the lead of {winner} over {listed(close)} may be luck."


def room(result: Data) -> Iterator[str]:
    """Name the metrics whose baseline is at or near 1."""
    for metric, baseline in result["baselines"].items():
        if 1 - baseline < LITTLE_ROOM:
            amount = "no" if comparable(baseline) == 1 else "little"
            dumb = result["baseline_by"][metric]
            yield f"There is {amount} room on {metric}: {dumb} gets {baseline:.4f}."


def padding(result: Data) -> Iterator[str]:
    """Say what the filler test adds to each system's recall and F1."""
    if "filler" not in result:
        return
    rises = []
    for metric in ("recall", "f1"):
        gains = []
        for name, by_count in result["filler"].items():
            gain = max(row[metric] for row in by_count.values()) - result["systems"][name][metric]
            if comparable(gain) > 0:
                gains.append(f"{name} ({gain:+.4f})")
        rises.append(f"the {metric} of {listed(gains)}" if gains else f"no {metric}")
    words = " ".join(result["filler_words"])
    yield f"Padding with the references' commonest words ({words}) raises {', and '.join(rises)}."
