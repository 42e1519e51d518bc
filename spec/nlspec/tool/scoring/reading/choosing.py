"""Choosing the field that holds the tags. Where two may, the user must name one."""

import re
from collections.abc import Sequence
from itertools import islice

from nlspec.tool.core.display import shorten
from nlspec.tool.scoring.errors import BadData, some_of

from .sheets import COLUMNS, NamedRows, Sheet, Tagged
from .tags import PREFIXED, SPECIAL, UNMARKED, are_integers, looks_like_a_tag

GOLD_HEADING = re.compile(r"(gold|true)([ _-]?(tags?|labels?|ner))?|y[ _-]?true", re.IGNORECASE)
USUAL_HEADING = re.compile(r"((ner|bio|iob)[ _-]?)?(tags?|labels?)|ner?", re.IGNORECASE)
PREDICTED_HEADING = re.compile(r".*(pred|output|hyp).*|system", re.IGNORECASE)
TAG_HEADING = re.compile(
    r"((ner|bio|iob|gold|true|pred(icted)?|y)[ _-]?)?"
    r"(tags?|labels?|ner|bio|iob|gold|true|pred(ict(ed|ions?))?|output|system|entity|class)",
    re.IGNORECASE,
)
# The kinds of syntactic chunks, whose column stands before the entities in CoNLL-2003.
CHUNKS = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
CHUNKS |= {"NC", "VC", "PC"}  # in its German part


def is_header(rows: Sequence[Sequence[str]], named: str | None) -> bool:
    """Tell whether the first of some rows is a header.

    It has no tag. And it has the name that the user gave, or a word such as `tag` that does not
    come again, or stands above a column that is all tags.
    """
    first, *others = rows
    if any(map(looks_like_a_tag, first)):
        return False
    if named in first and not str(named).isdecimal():
        return True
    for place in range(-1, -len(first) - 1, -1):
        below = {row[place] for row in others if len(row) >= -place}
        are_tags = all(map(looks_like_a_tag, below)) and bool(below - set(UNMARKED))
        is_named = TAG_HEADING.fullmatch(first[place]) and (-place < len(first) or place == -1)
        if first[place] not in below and (are_tags or is_named):
            return True
    return False


def look_like_tags(sheet: Sheet, index: int, gold: Tagged | None) -> bool:
    """Tell whether most of a field is tags, or a tenth of it is no mark, as among bare labels."""
    field = sheet.field(index)
    known = {*sheet.blanks, *(gold.tags.names if gold else ())}
    tags = {x for x in field.names if x in known or looks_like_a_tag(x) or SPECIAL.fullmatch(x)}
    return field.share_of(tags) > 0.5 or field.share_of((*UNMARKED, *sheet.blanks)) >= 0.1


def are_chunks(field: NamedRows) -> bool:
    kinds = {parts["kind"] for parts in map(PREFIXED.fullmatch, field.names) if parts}
    return bool(kinds) and kinds <= CHUNKS


def candidates(sheet: Sheet, among: list[int], gold: Tagged | None) -> list[int]:
    """List the fields that look like tags, but for chunks before another, and exact copies."""
    found = [index for index in among if look_like_tags(sheet, index, gold)]
    is_chunking = gold and are_chunks(gold.tags)
    if not is_chunking and not all(are_chunks(sheet.field(index)) for index in found):
        last = found[-1] if sheet.layout == COLUMNS else None
        found = [index for index in found if index == last or not are_chunks(sheet.field(index))]
    return [
        index
        for index in found
        if not any(sheet.field(index).equals(sheet.field(x)) for x in found if x > index)
    ]


def headed(sheet: Sheet, pattern: re.Pattern[str]) -> list[int]:
    return [index for index in sheet.free_fields if pattern.fullmatch(sheet.headings[index])]


def gold_field(sheet: Sheet) -> int:
    """Return the field of gold's tags: the one that the user or a heading names, or the only."""
    if (named := sheet.source.named_index(sheet.headings)) is not None:
        return named
    among = headed(sheet, GOLD_HEADING) or headed(sheet, USUAL_HEADING) or sheet.free_fields
    return only_one(sheet, candidates(sheet, among, None), among)


def system_field(sheet: Sheet, gold: Tagged) -> int:
    """Return the field of a system's tags.

    It is the one that the user names, or that is headed as a prediction, or the only one. In
    columns, a copy of gold may stand before it.
    """
    if (named := sheet.source.named_index(sheet.headings)) is not None:
        return named
    predicted = headed(sheet, PREDICTED_HEADING)
    if found := candidates(sheet, predicted, gold):
        return only_one(sheet, found, predicted)
    if tag_ids := [index for index in predicted if are_integers(sheet.field(index))]:
        return tag_ids[0]
    found = candidates(sheet, sheet.free_fields, gold)
    if sheet.layout == COLUMNS:
        found = [x for x in found[:-1] if not sheet.field(x).equals(gold.tags)] + found[-1:]
    chosen = only_one(sheet, found, headed(sheet, USUAL_HEADING) or sheet.free_fields)
    if sheet.field(chosen).equals(gold.tags) and (
        others := hidden_predictions(sheet, chosen, gold)
    ):
        why = f"{sheet.name_of(chosen)} is a copy of gold, and another field may be the prediction"
        raise two_readings(sheet, why, [chosen, *others])
    return chosen


def hidden_predictions(sheet: Sheet, chosen: int, gold: Tagged) -> list[int]:
    """List the fields that gold lacks, and that may be a prediction in another form than tags."""
    return [
        index
        for index, heading in enumerate(sheet.headings)
        if index != chosen
        and not (heading and heading in gold.sheet.headings)
        and (PREDICTED_HEADING.fullmatch(heading) or sheet.may_hide_a_prediction(index, gold.sheet))
    ]


def gold_and_predicted(sheet: Sheet) -> tuple[Tagged, Tagged]:
    """Return gold and the prediction of a file that stands alone.

    Headings name them, or else they are the last two columns, which is conlleval's layout.
    """
    predicted = headed(sheet, PREDICTED_HEADING)
    last = len(sheet.headings) - 1
    if not predicted and not (sheet.layout == COLUMNS and last):
        raise alone(sheet, "has no field 'predicted'")
    if predicted or sheet.source.field:
        among = [index for index in sheet.free_fields if index not in predicted]
        among = headed(sheet, GOLD_HEADING) or headed(sheet, USUAL_HEADING) or among
        gold = sheet.source.named_index(sheet.headings)
        if gold is None:
            gold = only_one(sheet, candidates(sheet, among, None), among, is_last=False)
        found = candidates(sheet, predicted or [last], sheet.tagged(gold))
        prediction = only_one(sheet, found, predicted or [last])
    else:
        gold, prediction = last - 1, last
        tagged = sheet.tagged(last)
        found = [x for x in sheet.free_fields if look_like_tags(sheet, x, tagged)]
        are_entities = not are_chunks(tagged.tags) and tagged.tags.share_of(UNMARKED) < 1
        found = [x for x in found if not (are_entities and are_chunks(sheet.field(x)))]
        if gold not in found:
            raise alone(sheet, "has only one column of tags")
        if others := [x for x in found if x < gold and not are_chunks(sheet.field(x))]:
            why = "more than two columns look like tags, so name gold's and the prediction's"
            raise two_readings(sheet, why, [*others, gold, prediction])
    if gold == prediction:
        raise alone(sheet, "has only one column of tags")
    return sheet.tagged(gold), sheet.tagged(prediction)


def alone(sheet: Sheet, lack: str) -> BadData:
    """Make the error for a file that stands alone, and has no prediction."""
    return BadData(
        f"{sheet.source.name} {lack}. Name the systems' files after it, or give a file whose last "
        "two columns are gold and the prediction."
    )


def only_one(sheet: Sheet, found: list[int], among: list[int], is_last: bool = True) -> int:
    """Return the one field that was found, or else the one that there was to choose among.

    Refuse any doubt. With `is_last`, a column that no heading vouches for must be the last.
    """
    last = len(sheet.headings) - 1
    if len(found) > 1:
        what = "column" if sheet.layout == COLUMNS else "field"
        raise two_readings(sheet, f"more than one {what} looks like tags", found)
    if found:
        [index] = found
        is_vouched_for = sheet.format == "CoNLL-U" or any(
            pattern.fullmatch(sheet.headings[index]) for pattern in (TAG_HEADING, PREDICTED_HEADING)
        )
        if sheet.layout == COLUMNS and is_last and index != last and not is_vouched_for:
            raise two_readings(sheet, "its last column does not look like tags", [index, last])
        return index
    if last == 0:
        return 0
    if len(among) == 1 and (
        sheet.field(among[0]).has_letters or are_integers(sheet.field(among[0]))
    ):
        return among[0]
    for index, heading in enumerate(sheet.headings):
        if USUAL_HEADING.fullmatch(heading):
            sheet.field(index)  # if it cannot be read, this says where
    every = list(range(last + 1))
    raise two_readings(sheet, "nothing in it looks like tags", among or every, "no plain reading")


def two_readings(sheet: Sheet, why: str, fields: list[int], has: str = "two readings") -> BadData:
    """Make the error that shows the fields which may hold the tags, and how to name each."""
    source = sheet.source
    choices = [
        f"\n  {source.with_field(sheet.name_of(index))}  {glimpse(sheet, index)}".rstrip()
        for index in sorted(fields)[:12]
    ]
    cure = "Name the one to score" if source.path else "Keep only the one to score"
    headings = list(filter(None, sheet.headings))
    listing = f" Its fields are: {some_of(headings)}." if len(headings) > len(fields) else ""
    return BadData(f"{source.name} has {has}: {why}.{listing} {cure}:{''.join(choices)}")


def glimpse(sheet: Sheet, index: int) -> str:
    """Show the first few different values of a field."""
    try:
        names = sheet.field(index).names
    except BadData:
        return ""
    return shorten(" ".join(" ".join(islice(names, 6)).split()), 60)
