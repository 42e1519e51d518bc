"""Where the lessons' wording is loose. Each erratum computes what is really so."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

from nlref import label_tokens, overlap, spans, token_accuracy, tokenize
from nlref.counting import matches, mean, ratio
from nlref.fiction import NONE, Fiction
from nlref.metrics import marked
from nlref.notes import draws, happens

from .study import PROCEDURES, Study
from .tables import Data, system_counts

Measure = Callable[[Study], Data]


@dataclass(frozen=True)
class Erratum:
    """`truth` is a template for the figures that `measure` gives."""

    rule: str
    says: str
    truth: str
    measure: Measure


ERRATA: dict[str, Erratum] = {}


def erratum(rule: str, says: str, truth: str) -> Callable[[Measure], Measure]:
    def register(measure: Measure) -> Measure:
        ERRATA[measure.__name__] = Erratum(rule, says, truth, measure)
        return measure

    return register


def failing_content(study: Study, procedure: str) -> set[int]:
    return {i for i, ok in enumerate(study.content_checks(study.summaries[procedure])) if not ok}


@erratum(
    "NL61.recall-is-free",
    "The copy ranks first on recall.",
    "It ties with the selector: {copy} and {selector}.",
)
def recall_tie(study: Study) -> Data:
    return {name: study.procedures[name]["recall"] for name in ("copy", "selector")}


@erratum(
    "NL62.content-score",
    "On content the copy ranks above the selector.",
    "They tie. The copy fails on {copy} notes, the selector on {selector}, and both on {both}.",
)
def content_tie(study: Study) -> Data:
    copy, selector = failing_content(study, "copy"), failing_content(study, "selector")
    return {"copy": len(copy), "selector": len(selector), "both": len(copy & selector)}


@erratum(
    "NL63.generator",
    "The generator's words are not in the note.",
    "Some are, in {notes} notes. The canonical '{also_phrases}' is itself an event phrase.",
)
def generator_words(study: Study) -> Data:
    pairs = zip(study.summaries["generator"], study.tokens, strict=True)
    canonicals = [kind["canonical"] for kind in study.fiction["kinds"]]
    return {
        "notes": sum(not set(tokenize(text)).isdisjoint(tokens) for text, tokens in pairs),
        "also_phrases": ", ".join(c for c in canonicals if c in study.fiction.kind_of),
    }


@erratum(
    "NL63.selector",
    "The selector's borrowed record costs only a little precision.",
    "Little on average. Precision is below 1 on {notes} notes, {failing_content} of which fail "
    "the content check, and there its mean is {precision}.",
)
def borrowing_costs(study: Study) -> Data:
    scores = enumerate(study.overlaps("selector"))
    low = {i: each["precision"] for i, each in scores if each["precision"] < 1}
    return {
        "notes": len(low),
        "failing_content": len(low.keys() & failing_content(study, "selector")),
        "precision": ratio(sum(low.values()), len(low)),
    }


@erratum(
    "NL57.own-borrowing-stays",
    "A borrowed record is dropped, or labelled 'none' (NL57, NL65).",
    "{stay} of {borrowed} are of the note's own kind, and stay.",
)
def own_borrowings(study: Study) -> Data:
    fiction, stays = study.fiction, []
    for number, note in enumerate(study.held_out, len(study.train)):
        own = 1 + happens(fiction["chances"]["second_phrase"], [*draws(fiction, number)][2])
        if sum(phrase in fiction.kind_of for phrase in note["phrases"]) > own:
            stays.append(len(note["summary"].split(", ")) > own)
    return {"borrowed": len(stays), "stay": sum(stays)}


@erratum(
    "NL60.smaller-count",
    "An n-gram counts as often as the reference has it (NL60).",
    "At most that often: the smaller of the two counts. 'su' has recall {recall} on 'su su'.",
)
def smaller_count(study: Study) -> Data:
    return {"recall": overlap("su", "su su", 1)["recall"]}


@erratum(
    "NL61.recall-is-free",
    "A copy covers every n-gram of a reference made from its words.",
    "True of 1-grams and a non-empty reference (an empty one gives {empty}). For 2-grams it holds "
    "because the summary is a prefix of the note, as in all {prefixes}; 'a x b' has 2-gram recall "
    "{gapped} on 'a b'.",
)
def copy_covers(study: Study) -> Data:
    return {
        "empty": overlap("a", "", 1)["recall"],
        "prefixes": sum(note["text"].startswith(note["summary"]) for note in study.held_out),
        "gapped": overlap("a x b", "a b", 2)["recall"],
    }


@erratum(
    "NL59.n-grams",
    "The 2-gram scores fall because word order starts to count.",
    "The copy, first phrase and selector put words out of order in {reordered} summaries. Their "
    "fall is an effect of length: in {one_fewer} of their {summaries} summaries, the matched "
    "2-grams are just one fewer than the matched words.",
)
def bigram_fall(study: Study) -> Data:
    counts: Counter[str] = Counter()
    for procedure in ("copy", "first", "selector"):
        for text, note in zip(study.summaries[procedure], study.held_out, strict=True):
            found, wanted = tokenize(text), tokenize(note["summary"])
            rest = iter(tokenize(note["text"]))
            bigrams = round(overlap(text, note["summary"], 2)["recall"] * (len(wanted) - 1))
            counts["summaries"] += 1
            counts["reordered"] += not all(word in rest for word in found)
            counts["one_fewer"] += bigrams == matches(found, wanted) - 1
    return dict(counts)


@erratum(
    "NL72.b-marks-words",
    "B loses on entities because it skips a word inside a phrase.",
    "It does so in {inside} notes. It splits {split} gold spans, {at_first_word} of them at a "
    "phrase's first word. It has {b_hits} hits to A's {a_hits}, but predicts {b_spans} spans to "
    "A's {a_spans}.",
)
def why_b_loses(study: Study) -> Data:
    inside = split = at_first_word = 0
    for phrases, gold, row in zip(study.blind, study.gold, study.rows["B"], strict=True):
        ends = list(accumulate(len(tokenize(phrase)) for phrase in phrases))
        starts = [0, *ends[:-1]]
        inside += any(len(spans(row[a:b])) > 1 for a, b in zip(starts, ends, strict=True))
        pieces = spans(row[: len(gold) - gold.count(NONE)])  # the gold span opens the note
        split += len(pieces) > 1
        at_first_word += len(pieces) > 1 and all(int(p[1]) + 1 in starts for p in pieces[:-1])
    counts = system_counts(study)
    return {"inside": inside, "split": split, "at_first_word": at_first_word} | {
        f"{system.lower()}_{key}": counts[system][key]
        for system in "AB"
        for key in ("hits", "spans")
    }


@erratum(
    "NL72.own-threshold",
    "B leads on tokens because it decides per token.",
    "The thresholds do it. At B's threshold of {threshold}, A gets {a} to B's {b}.",
)
def why_b_leads(study: Study) -> Data:
    thresholds = study.fiction["thresholds"]
    lowered = study.fiction | {"thresholds": thresholds | {"phrase": thresholds["token"]}}
    a = token_accuracy(study.gold, label_tokens(lowered, "A", study.train, study.blind))
    return {"threshold": thresholds["token"], "a": a, "b": study.systems["B"]["token"]}


@erratum(
    "NL71.train-alone",
    "The systems learn from training alone (NL71).",
    "Nothing leaks from the held-out notes, but C and the vote read the fiction's own table of "
    "phrases and kinds. Trained on one note, C changes {c_rows} rows. If the fiction called the "
    "noise event phrases, the vote would change the generator's answer on {votes} notes.",
)
def fiction_is_read(study: Study) -> Data:
    rows = label_tokens(study.fiction, "C", study.train[:1], study.blind)
    noisy = Fiction(study.fiction)
    noisy.kind_of |= dict.fromkeys(noisy["noise"], study.majority)
    summaries = study.ops.summarize(noisy, "generator", study.train, study.blind)
    return {
        "c_rows": sum(a != b for a, b in zip(rows, study.rows["C"], strict=True)),
        "votes": sum(a != b for a, b in zip(summaries, study.summaries["generator"], strict=True)),
    }


@erratum(
    "NL72.any-order",
    "No system derives from another (NL72).",
    "None calls another, but A and B share the voted kind: both mark something in {both} notes, "
    "and with the same kind in {same}.",
)
def shared_vote(study: Study) -> Data:
    pairs = zip(study.rows["A"], study.rows["B"], strict=True)
    kinds = [(set(a) - {NONE}, set(b) - {NONE}) for a, b in pairs]
    both = [a == b for a, b in kinds if a and b]
    return {"both": len(both), "same": sum(both)}


@erratum(
    "NL59.balanced-of-means",
    "The balanced form is taken of the mean precision and the mean recall.",
    "A convention, not an error. ROUGE tools report the mean of each note's F, which is {copy} "
    "for the copy, {first} for first phrase, {selector} for the selector and {generator} for the "
    "generator.",
)
def mean_of_f(study: Study) -> Data:
    return {p: mean([study.ops.balanced(**s) for s in study.overlaps(p)]) for p in PROCEDURES}


@erratum(
    "NL69.words-alone",
    "The overlap metric ignores which label marks a token (NL69).",
    "A convention, not an error. If the label had to be right, D would get {d} and place {place}.",
)
def labelled_overlap(study: Study) -> Data:
    def recall(words: list[str], gold: list[str], row: list[str]) -> float:
        right = [label if label in gold else NONE for label in row]
        return ratio(matches(marked(words, right), marked(words, gold)), len(marked(words, gold)))

    scores = {
        s: mean([*map(recall, study.tokens, study.gold, rows)]) for s, rows in study.rows.items()
    }
    return {"d": scores["D"], "place": 1 + sum(score > scores["D"] for score in scores.values())}
