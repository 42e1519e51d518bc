"""Rankings in a lesson, such as `B > A > C > D`."""

import re
from dataclasses import replace
from itertools import pairwise

from nlref.systems import SYSTEMS
from nlspec.lessons.ranking import level
from nlspec.lessons.study import METRICS, SUMMARY_METRICS
from nlspec.tool.core.lines import Line

from .facts import Values
from .sentences import NAME, NAME_OF, RANKING, Sentence, Slot
from .spots import Spot
from .words import PREDICTORS

METRIC = "|".join([*SUMMARY_METRICS, *METRICS])
RANKING_LINE = re.compile(rf"\W*({METRIC})\s+ranking\s*:\s*(\S.*\S)\s*", re.IGNORECASE)
NAMES = re.compile(rf"\b(?:{NAME})\b")
SIGN = re.compile(r"\s*([>=])[\s>]*")


def line_spots(lines: list[Line], right: Values) -> list[Spot]:
    """Find the lines that are just a ranking, as in `token ranking: B > A > C > D`."""
    spots = []
    for line in lines:
        found = RANKING_LINE.fullmatch(line.text)
        if found and len(NAMES.findall(found[2])) > 1:
            place = Spot(line, found.start(2), found[2], None, "write a ranking with > or =")
            if set(SIGN.split(found[2])[::2]) <= NAME_OF.keys():
                spots.append(ranking_spot(place, found[1].lower(), right))
            elif not RANKING.search(found[2]):  # or else it is read as a sentence
                spots.append(place)
    return spots


def winner_of(ranking: str) -> str:
    return NAME_OF.get(SIGN.split(ranking)[0], "")


def guessed_spot(slot: Slot, sentence: Sentence, own: Values, right: Values) -> Spot:
    """Compare a ranking under the metric that its clause or sentence names.

    A ranking for each metric follows the table's order. The correction is certain if the clause
    names the metric, or if the ranking was that metric's in the lesson's `own` edition.
    """
    metrics = METRICS if winner_of(slot.printed) in SYSTEMS else SUMMARY_METRICS
    rankings = [each for each in sentence.slots[: 4 * len(METRICS)] if each.is_ranking]
    in_clause, in_sentence = slot.words.clause & set(metrics), slot.words.sentence & set(metrics)
    if len(in_clause) == 1 or len(in_sentence) == 1:
        [metric] = in_clause if len(in_clause) == 1 else in_sentence
    elif len(rankings) == len(metrics) and slot in rankings:
        metric = metrics[rankings.index(slot)]
    else:
        return slot.listed("no metric is named beside it")
    was_right = ranking_spot(slot.listed(""), metric, own).agrees
    is_certain = (was_right or len(in_clause) == 1) and "supposed" not in slot.words.sentence
    return replace(ranking_spot(slot.listed(""), metric, right), is_certain=is_certain)


def ranking_spot(place: Spot, metric: str, right: Values) -> Spot:
    """Compare the ranking at a place with the right one. It may leave some names out.

    Equal scores stay in table order, as the lessons print them, or stand around `=`.
    """
    path = ("printed_rankings", metric)
    order = right[path].split(", ")
    parts = SIGN.split(place.printed)
    names = [NAME_OF.get(part, part) for part in parts[::2]]
    if len(set(names)) == len(names) and set(names) <= set(order):
        order = [name for name in order if name in names]
    is_right = sorted(names) == sorted(order)
    if is_right:
        table = "systems" if metric in METRICS else "procedures"
        for (one, other), sign in zip(pairwise(names), parts[1::2], strict=True):
            is_tied = level(right[table, one, metric]) == level(right[table, other, metric])
            is_right &= is_tied if sign == "=" else order.index(one) < order.index(other)
    has_titles = not any(part in PREDICTORS for part in parts)
    expected = " > ".join(PREDICTORS[name].title if has_titles else name for name in order)
    spot = replace(place, about=f"the ranking by {metric}", path=path, is_figure=True)
    if is_right:
        return replace(spot, expected=place.printed)
    return replace(spot, expected=expected, written=wrapped_as(place, expected))


def wrapped_as(place: Spot, text: str) -> str:
    """Break a text where the one at a place goes on to another line."""
    last, _ = place.last
    if last == place.line:
        return text
    words = text.split()
    count = min(len(place.line.text[place.start :].split()), len(words) - 1)
    indent = last.text[: len(last.text) - len(last.text.lstrip())]
    if words[count] == ">":  # which would open a quotation in Markdown
        count += 1
    return f"{' '.join(words[:count])}\n{indent}{' '.join(words[count:])}"
