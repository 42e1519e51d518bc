"""A first draft of all 17 operations, with the slips that a first draft has."""

from collections import Counter

M = 2**32


def tokenize(text):
    return text.lower().replace(",", " ").split()  # a comma inside a word splits it


def overlap(candidate, reference, n):
    found, wanted = (
        Counter(tuple(t[i : i + n]) for i in range(len(t) - n + 1))
        for t in (tokenize(candidate), tokenize(reference))
    )
    hits = sum((found & wanted).values())
    return hits / (found.total() or 1), hits / (wanted.total() or 1)  # a pair, and no object


def balanced(precision, recall):
    return 2 * precision * recall / (precision + recall) if precision + recall else 0


def random_stream(key, count):
    key ^= key >> 16
    key = key * 2246822507 % M
    key ^= key >> 13
    key = key * 3266489909 % M
    key ^= key >> 16
    outputs = []
    for _ in range(count):
        key = (key * 1664525 + 1013904233) % M  # two digits are swapped
        outputs.append(key)
    return outputs


def kind_of(fiction):
    return {phrase: kind["name"] for kind in fiction["kinds"] for phrase in kind["phrases"]}


def draw_note(fiction, number):
    draws = (x / M for x in random_stream(fiction["seed"] + fiction["stream_offset"] + number, 11))

    def pick(items):
        return items[int(next(draws) * len(items))]

    draw, running = next(draws), 0
    for kind in fiction["kinds"]:
        running += kind["share"]
        if running > draw:
            break
    chances, phrases = fiction["chances"], [pick(kind["phrases"])]
    if next(draws) < chances["second_phrase"]:
        phrases.append(pick(kind["phrases"]))
    if next(draws) < chances["borrowed_phrase"]:
        phrases.append(pick(pick(fiction["kinds"])["phrases"]))
    if next(draws) < chances["noise"]:
        phrases.append(pick(fiction["noise"]))
    if next(draws) < chances["line_marker"]:
        phrases.append(pick(fiction["line_markers"]))
    summary = phrases[0]  # the kind's other phrases are left out
    return {
        "kind": kind["name"],
        "phrases": phrases,
        "text": ", ".join(phrases),
        "summary": summary,
    }


def corpus(fiction):
    size = fiction["train_size"]
    notes = [draw_note(fiction, number) for number in range(size + fiction["held_out_size"])]
    return {"train": notes[:size], "held_out": notes[size:]}


def content_ok(fiction, candidate, kind):
    cues = {each["name"]: [each["canonical"], *each["phrases"]] for each in fiction["kinds"]}
    return [name for name in cues if any(cue in candidate for cue in cues[name])] == [kind]


def rates(pairs):
    counts = Counter(pairs)
    return {x: counts[x, True] / (counts[x, True] + counts[x, False]) for x, _ in counts}


def phrase_rates(fiction, train):
    kinds = kind_of(fiction)
    return rates((p, kinds.get(p) == note["kind"]) for note in train for p in note["phrases"])


def voted(fiction, train, notes, fallback):
    kinds, votes = kind_of(fiction), {}
    for note in train:
        for phrase in filter(kinds.__contains__, note["phrases"]):
            votes.setdefault(phrase, Counter())[note["kind"]] += 1
    sums = [sum((votes.get(p, Counter()) for p in phrases), Counter()) for phrases in notes]
    return [max(each, key=each.get, default=fallback) for each in sums]


def summarize(fiction, procedure, train, notes):
    if procedure == "copy":
        return [", ".join(phrases) for phrases in notes]
    if procedure == "first":
        return [phrases[0] for phrases in notes]
    if procedure == "selector":
        rate, least = phrase_rates(fiction, train), fiction["thresholds"]["selector"]
        kept = [[p for p in phrases if rate.get(p, 0) >= least] for phrases in notes]  # not >
        return [", ".join(own or phrases[:1]) for own, phrases in zip(kept, notes, strict=True)]
    canonical = {kind["name"]: kind["canonical"] for kind in fiction["kinds"]}
    kinds = voted(fiction, train, notes, fiction["kinds"][0]["name"])
    return [f"{canonical[kind]} {fiction['report_word']}" for kind in kinds]


def mean(values):
    return sum(values) / len(values)


def score_summaries(fiction, candidates, notes):
    pairs = list(zip(candidates, notes, strict=True))
    words, bigrams = (
        [
            mean(side)
            for side in zip(*(overlap(c, note["summary"], n) for c, note in pairs), strict=True)
        ]
        for n in (1, 2)
    )
    return {
        "length": mean([len(tokenize(candidate)) for candidate in candidates]),
        "precision": words[0],
        "recall": words[1],
        "balanced": balanced(*words),
        "bigram_balanced": balanced(*bigrams),
        "content": mean([content_ok(fiction, c, note["kind"]) for c, note in pairs]),
    }


def spread(phrases, labels):
    return [label for p, label in zip(phrases, labels, strict=True) for _ in tokenize(p)]


def gold_labels(fiction, note):
    kinds, own = kind_of(fiction), note["kind"]
    return spread(
        note["phrases"], [own if kinds.get(p) == own else "none" for p in note["phrases"]]
    )


def label_tokens(fiction, system, train, notes):
    raise NotImplementedError


def spans(labels):
    found = []
    for place, label in enumerate(labels):
        if place and label == labels[place - 1] != "none":
            found[-1][1] += 1
        elif label != "none":
            found.append([place, place + 1, label])  # the end is one too far
    return found


def token_accuracy(gold, predicted):
    rows = zip(gold, predicted, strict=True)
    return mean([mean([a == b for a, b in zip(*row, strict=True)]) for row in rows])  # not pooled


def entity_scores(gold, predicted):
    wanted, found = (
        {(number, *span) for number, row in enumerate(rows) for span in spans(row)}
        for rows in (gold, predicted)
    )
    hits = len(wanted & found)
    sides = {"precision": hits / (len(found) or 1), "recall": hits / (len(wanted) or 1)}
    return sides | {"balanced": balanced(**sides)}


def document_kind(labels, fallback):
    marks = [label for label in labels if label != "none"]
    return max(sorted(marks), key=marks.count, default=fallback)  # a tie goes by the alphabet


def document_accuracy(kinds, predicted, fallback):
    pairs = zip(kinds, predicted, strict=True)
    return mean([document_kind(row, fallback) == kind for kind, row in pairs])
