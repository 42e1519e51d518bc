"""Faults that a small worked case shows, so that a quick check finds them."""

import re
from types import SimpleNamespace

import pytest

import nlref
from nlref.counting import matches, mean, ratio
from nlref.notes import Dice
from nlref.summaries import pointed_to
from nlref.text import ngrams
from nlspec.tool.check.targets.altered import AlteredReference
from nlspec.tool.check.targets.module import Module
from nlspec.tool.core.pages import cases_of
from tests.measures import result_of


def split_at_a_second_comma(text):
    return nlref.tokenize(re.sub(r"(\w,\w+),(?=\w)", r"\1 ", text))


def inner_commas_merged(text):
    return nlref.tokenize(re.sub(",+", ",", text))


def close_sides(answer, gap):
    return lambda p, r: answer(p, r) if abs(p - r) < gap * max(p, r) else nlref.balanced(p, r)


def pick_among_kinds_with_a_share(dice, items, pick=Dice.pick):
    return pick(dice, [item for item in items if getattr(item, "share", 1)])


def one_phrase_at_each_place(longest):
    def wrong(fiction, candidate):
        kind_of = fiction.kind_of | {kind.canonical: kind.name for kind in fiction.kinds}
        phrases = sorted(kind_of, key=len, reverse=longest)
        found = re.findall(f"(?=({'|'.join(map(re.escape, phrases))}))", candidate)
        return {kind_of[phrase] for phrase in found}

    return AlteredReference(borrowed={pointed_to: wrong})


def longest_phrase_wins(fiction, candidate):
    inside = [phrase for phrase in fiction.kind_of if phrase in candidate]
    hidden = [x for x in inside if any(x != other and x in other for other in inside)]
    rest = {fiction.kind_of[phrase] for phrase in inside if phrase not in hidden}
    return rest | {kind.name for kind in fiction.kinds if kind.canonical in candidate}


def tidied_candidates(fiction, candidates, notes):
    return nlref.score_summaries(fiction, [re.sub(" +", " ", x) for x in candidates], notes)


def empty_tokens_in_bigrams(candidate, reference, n):
    if n == 1 or "  " not in candidate.strip():
        return nlref.overlap(candidate, reference, n)
    found, wanted = ngrams(candidate.split(" "), n), ngrams(nlref.tokenize(reference), n)
    hits = matches(found, wanted)
    return {"precision": ratio(hits, len(found)), "recall": ratio(hits, len(wanted))}


def doubled_space_parts_bigrams(fiction, candidates, notes):
    apart = [re.sub(r"(?<=\w)  (?=\w)", " _ ", candidate) for candidate in candidates]
    bigrams = nlref.score_summaries(fiction, apart, notes)["bigram_balanced"]
    return nlref.score_summaries(fiction, candidates, notes) | {"bigram_balanced": bigrams}


def is_inside_one_of(phrase, fiction, kind):
    [own] = [each["phrases"] for each in fiction["kinds"] if each["name"] == kind]
    is_an_event = any(phrase in each["phrases"] for each in fiction["kinds"])
    return is_an_event and any(phrase in each for each in own)


def summary_keeps_an_inner_phrase(fiction):
    drawn = nlref.corpus(fiction)
    for note in drawn["train"] + drawn["held_out"]:
        kept = [x for x in note["phrases"] if is_inside_one_of(x, fiction, note["kind"])]
        note["summary"] = ", ".join(kept)
    return drawn


def gold_marks_an_inner_phrase(fiction, note):
    kind = note["kind"]
    labels = [kind if is_inside_one_of(x, fiction, kind) else "none" for x in note["phrases"]]
    return nlref.learning.spread(note["phrases"], labels)


def with_only(operation, function):
    return operation, Module(SimpleNamespace(**{operation: function}))


FAULTS = {
    "a second comma splits a word": with_only("tokenize", split_at_a_second_comma),
    "commas in a word are merged": with_only("tokenize", inner_commas_merged),
    "one side for close sides": with_only("balanced", close_sides(lambda p, r: p, 1e-6)),
    "the mean for close sides": with_only("balanced", close_sides(lambda *x: mean(x), 1e-2)),
    "no lender without a share": (
        "corpus",
        AlteredReference(borrowed={Dice.pick: pick_among_kinds_with_a_share}),
    ),
    "the longest phrase at each place": ("content_ok", one_phrase_at_each_place(longest=True)),
    "the shortest phrase at each place": ("content_ok", one_phrase_at_each_place(longest=False)),
    "the longest phrase in a score": (
        "score_summaries",
        AlteredReference(borrowed={pointed_to: longest_phrase_wins}),
    ),
    "an inner phrase in the summary": with_only("corpus", summary_keeps_an_inner_phrase),
    "an inner phrase in gold": with_only("gold_labels", gold_marks_an_inner_phrase),
    "spaces tidied in a score": with_only("score_summaries", tidied_candidates),
    "a doubled space in overlap": with_only("overlap", empty_tokens_in_bigrams),
    "a doubled space in a score": with_only("score_summaries", doubled_space_parts_bigrams),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_worked_case_gets_a_wrong_answer(name):
    operation, target = FAULTS[name]
    wrongs = [result_of(target, case).wrong for case in cases_of(operation) if not case.strict]
    assert {wrong.reply_kind for wrong in wrongs if wrong} == {"answer"}
