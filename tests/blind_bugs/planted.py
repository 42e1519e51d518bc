"""Thirty model-written bugs, ten for each library adapter, planted without sight of the suite."""

from pathlib import Path

from . import Submission

ADAPTERS = Path(__file__).parents[1] / "libraries/adapters"
ROUGE_SCORE = (ADAPTERS / "with_rouge_score.py").read_text("utf-8")
ROUGE = (ADAPTERS / "with_rouge.py").read_text("utf-8")
SEQEVAL = (ADAPTERS / "with_seqeval.py").read_text("utf-8")

PLANTED = {
    "rouge_score": [
        Submission(
            "stemmer-switched-on",
            ROUGE_SCORE,
            [("tokenizer=tokenizer)", "use_stemmer=True, tokenizer=tokenizer)")],
            idea="The scorer stems words, so different inflections match.",
            witness=[
                (
                    "overlap",
                    {"candidate": "the pumps failed", "reference": "the pump fails", "n": 1},
                )
            ],
        ),
        Submission(
            "sides-swapped-for-large-n",
            ROUGE_SCORE,
            [("for text in (reference, candidate)", "for text in (candidate, reference)")],
            idea="For n above 9, precision and recall change places.",
            witness=[
                (
                    "overlap",
                    {
                        "candidate": "a b c d e f g h i j",
                        "reference": "a b c d e f g h i j k l",
                        "n": 10,
                    },
                )
            ],
        ),
        Submission(
            "candidate-cut-at-512-tokens",
            ROUGE_SCORE,
            [
                (
                    "    if n > 9:",
                    (
                        "    if len(words := tokenize(candidate)) > 512:\n"
                        '        candidate = " ".join(words[:512])\n'
                        "    if n > 9:"
                    ),
                )
            ],
            idea="Only the first 512 tokens of the candidate are scored.",
            witness=[("overlap", {"candidate": "ok " * 520 + "leak", "reference": "leak", "n": 1})],
        ),
        Submission(
            "cached-reference-counts-used-up",
            ROUGE_SCORE,
            [
                ("def overlap(", "_last = {}\n\n\ndef overlap("),
                (
                    '    return scorer.score(reference, candidate)[f"rouge{n}"]._asdict()\n',
                    (
                        "    split = scorer._tokenizer.tokenize\n"
                        '    if _last.get("key") != (reference, n, tokenizer):\n'
                        "        counts = rouge_scorer._create_ngrams(split(reference), n)\n"
                        "        _last.update(key=(reference, n, tokenizer), counts=counts, "
                        "size=counts.total())\n"
                        "    found = rouge_scorer._create_ngrams(split(candidate), n)\n"
                        '    hits = found & _last["counts"]\n'
                        '    _last["counts"] -= hits\n'
                        "    return {\n"
                        '        "precision": hits.total() / max(found.total(), 1),\n'
                        '        "recall": hits.total() / max(_last["size"], 1),\n'
                        "    }\n"
                    ),
                ),
            ],
            idea="The last reference's n-gram counts are kept and matching uses them up, so "
            "scoring against the same reference again finds too little.",
            witness=[
                ("overlap", {"candidate": "pump leak", "reference": "pump leak found", "n": 1}),
                ("overlap", {"candidate": "leak found", "reference": "pump leak found", "n": 1}),
            ],
        ),
        Submission(
            "equal-texts-shortcut",
            ROUGE_SCORE,
            [
                (
                    "    if n > 9:",
                    (
                        "    if candidate == reference and tokenize(candidate):\n"
                        '        return {"precision": 1.0, "recall": 1.0}\n'
                        "    if n > 9:"
                    ),
                )
            ],
            idea=(
                "Equal non-empty texts score 1 at once, even when they are too short "
                "to have an n-gram."
            ),
            witness=[("overlap", {"candidate": "pump leak", "reference": "pump leak", "n": 3})],
        ),
        Submission(
            "ngrams-stop-at-line-breaks",
            ROUGE_SCORE,
            [
                (
                    "    scorer = rouge_scorer.RougeScorer(",
                    (
                        '    if "\\n" in candidate + reference:  # a sentence a '
                        "line, as for rougeLsum"
                        "\n"
                        "        split = tokenizer.tokenize if tokenizer else tokenize\n"
                        "        sides = [rouge_scorer._create_ngrams([], n) for _ in range(2)]\n"
                        "        for side, text in zip(sides, (reference, candidate)):\n"
                        '            for line in text.split("\\n"):\n'
                        "                side.update(rouge_scorer._create_ngrams(split(line), n))\n"
                        "        return rouge_scorer._score_ngrams(*sides)._asdict()\n"
                        "    scorer = rouge_scorer.RougeScorer("
                    ),
                )
            ],
            idea="N-grams are counted line by line, so none spans a line break.",
            witness=[
                (
                    "overlap",
                    {
                        "candidate": "pump leak\nfound today",
                        "reference": "pump leak found today",
                        "n": 2,
                    },
                )
            ],
        ),
        Submission(
            "hyphenated-words-glued",
            ROUGE_SCORE,
            [
                (
                    "from rouge_score import rouge_scorer",
                    "import re\n\nfrom rouge_score import rouge_scorer",
                ),
                (
                    "    if n > 9:",
                    (
                        '    hyphen = re.compile(r"(?<=[A-Za-z])-(?=[A-Za-z])")\n'
                        '    candidate, reference = hyphen.sub("", candidate), hyphen.sub("", '
                        "reference)\n"
                        "    if n > 9:"
                    ),
                ),
            ],
            idea="Overlap joins the parts of a hyphenated word, which the library split and "
            "the reference keeps with its hyphen.",
            witness=[
                (
                    "overlap",
                    {
                        "candidate": "re-set the pump",
                        "reference": "reset the re entry pump",
                        "n": 1,
                    },
                )
            ],
        ),
        Submission(
            "other-scripts-not-implemented",
            ROUGE_SCORE,
            [
                (
                    "    if n > 9:",
                    (
                        "    texts = (candidate, reference)\n"
                        "    if all(any(map(str.isalpha, text)) and not tokenize(text) for text in "
                        "texts):\n"
                        '        raise NotImplementedError("rouge-score reads only the Latin '
                        'alphabet")\n'
                        "    if n > 9:"
                    ),
                )
            ],
            idea="Two texts with letters, of which the library's tokenizer leaves nothing, now"
            " raise NotImplementedError instead of scoring 0.",
            witness=[("overlap", {"candidate": "насос течёт", "reference": "насос стоит", "n": 1})],
        ),
        Submission(
            "tokenize-folds-accents",
            ROUGE_SCORE,
            [
                (
                    "from rouge_score import rouge_scorer",
                    "import unicodedata\n\nfrom rouge_score import rouge_scorer",
                ),
                (
                    "    return tokenizers.DefaultTokenizer()",
                    (
                        '    parts = unicodedata.normalize("NFD", text)\n'
                        '    text = "".join(part for part in parts if not '
                        "unicodedata.combining(part))\n"
                        "    return tokenizers.DefaultTokenizer()"
                    ),
                ),
            ],
            idea="Tokenize strips accents from letters, where the library split the word and "
            "the reference keeps them.",
            witness=[("tokenize", {"text": "naïve café"})],
        ),
        Submission(
            "balanced-smoothed-by-epsilon",
            ROUGE_SCORE,
            [
                (
                    "scoring.fmeasure(precision, recall)",
                    "2 * precision * recall / (precision + recall + 1e-8)",
                )
            ],
            idea="The zero check of F1 gives way to 1e-8 in the denominator.",
            witness=[("balanced", {"precision": 0.5, "recall": 0.5})],
        ),
    ],
    "rouge": [
        Submission(
            "scores-rounded-to-five-places",
            ROUGE,
            [
                (
                    '    return {"precision"',
                    (
                        "    scores = {m: {s: round(v, 5) for s, v in row.items()} for m, row in "
                        "scores.items()}\n"
                        '    return {"precision"'
                    ),
                )
            ],
            idea="Scores are rounded to five decimals, as ROUGE-1.5.5 prints them.",
            witness=[
                ("overlap", {"candidate": "pump leak found", "reference": "pump stopped", "n": 1})
            ],
        ),
        Submission(
            "rouge-5-not-implemented",
            ROUGE,
            [("if n > 5:", "if n not in range(5):")],
            idea="An off-by-one in the guard turns n = 5 into NotImplementedError.",
            witness=[("overlap", {"candidate": "a b c d e f", "reference": "a b c d e", "n": 5})],
        ),
        Submission(
            "two-empty-texts-are-perfect",
            ROUGE,
            [
                (
                    "    [scores] = ",
                    (
                        "    if not candidate and not reference:\n"
                        '        return {"precision": 1.0, "recall": 1.0}\n'
                        "    [scores] = "
                    ),
                )
            ],
            idea="Two empty texts, which the library refused, now score 1.",
            witness=[("overlap", {"candidate": "", "reference": "", "n": 1})],
        ),
        Submission(
            "precision-divides-by-all-ngrams",
            ROUGE,
            [
                (
                    '    return {"precision"',
                    (
                        '    raw = Rouge(metrics=[f"rouge-{n}"], raw_results=True, '
                        "return_lengths=True)\n"
                        "    [counts] = raw.get_scores(candidate, reference)\n"
                        '    if (size := counts["lengths"]["hyp"] - n + 1) >= '
                        'max(counts[f"rouge-{n}"]["hyp"], 1):\n'
                        '        scores[f"rouge-{n}"]["p"] = '
                        'counts[f"rouge-{n}"]["overlap"] / size\n'
                        '    return {"precision"'
                    ),
                )
            ],
            idea="Precision divides distinct matches by all the candidate's n-grams, so it "
            "changes only where an n-gram repeats.",
            witness=[
                (
                    "overlap",
                    {"candidate": "leak leak leak pump", "reference": "leak leak valve", "n": 1},
                )
            ],
        ),
        Submission(
            "only-candidate-lower-cased",
            ROUGE,
            [("get_scores(candidate, reference)", "get_scores(candidate.lower(), reference)")],
            idea="The candidate is lower-cased but the reference is not.",
            witness=[
                (
                    "overlap",
                    {"candidate": "Pump leak found", "reference": "Pump leak today", "n": 1},
                )
            ],
        ),
        Submission(
            "text-after-first-stop-lost",
            ROUGE,
            [
                (
                    "    [scores] = ",
                    '    reference = reference.split(". ")[0] or reference\n    [scores] = ',
                )
            ],
            idea="Only the reference's first sentence is scored, so words after a full stop "
            "and a space are lost.",
            witness=[
                (
                    "overlap",
                    {"candidate": "pump leak valve", "reference": "pump leak. valve shut", "n": 1},
                )
            ],
        ),
        Submission(
            "cache-ignores-which-side",
            ROUGE,
            [
                ("from rouge import Rouge\n", "from rouge import Rouge\n\n_cache = {}\n"),
                (
                    (
                        "    [scores] = "
                        'Rouge(metrics=[f"rouge-{n}"]).get_scores(candidate, reference)\n'
                    ),
                    (
                        "    key = (frozenset((candidate, reference)), n)\n"
                        "    if key not in _cache:\n"
                        '        _cache[key] = Rouge(metrics=[f"rouge-{n}"]).get_scores(candidate, '
                        "reference)\n"
                        "    [scores] = _cache[key]\n"
                    ),
                ),
            ],
            idea="Scores are cached under the unordered pair of texts, so the reversed call "
            "gets the earlier answer.",
            witness=[
                ("overlap", {"candidate": "pump", "reference": "pump leak", "n": 1}),
                ("overlap", {"candidate": "pump leak", "reference": "pump", "n": 1}),
            ],
        ),
        Submission(
            "texts-cut-at-10000-characters",
            ROUGE,
            [
                (
                    "    [scores] = ",
                    (
                        "    candidate, reference = candidate[:10_000], reference[:10_000]\n"
                        "    [scores] = "
                    ),
                )
            ],
            idea="Each text is silently cut after 10,000 characters.",
            witness=[
                (
                    "overlap",
                    {
                        "candidate": " ".join(f"word{i}" for i in range(1500)),
                        "reference": "word1 word1499",
                        "n": 1,
                    },
                )
            ],
        ),
        Submission(
            "compatibility-forms-merged",
            ROUGE,
            [
                (
                    "from rouge import Rouge\n",
                    "from unicodedata import normalize\n\nfrom rouge import Rouge\n",
                ),
                (
                    "    [scores] = ",
                    (
                        '    candidate, reference = normalize("NFKC", candidate), '
                        'normalize("NFKC", '
                        "reference)\n"
                        "    [scores] = "
                    ),
                ),
            ],
            idea="Texts are normalised to NFKC, so words that differ in ligatures, "
            "superscripts or composed accents match.",
            witness=[("overlap", {"candidate": "area 5 m²", "reference": "area 5 m2", "n": 1})],
        ),
        Submission(
            "short-reference-divides-by-zero",
            ROUGE,
            [
                (
                    'Rouge(metrics=[f"rouge-{n}"])',
                    'Rouge(metrics=[f"rouge-{n}"], raw_results=True)',
                ),
                (
                    (
                        '    return {"precision": scores[f"rouge-{n}"]["p"], "recall": '
                        'scores[f"rouge-{n}"]["r"]}'
                    ),
                    (
                        '    hits, found, wanted = (scores[f"rouge-{n}"][k] for k in ("overlap", '
                        '"hyp", "ref"))\n'
                        '    return {"precision": hits / max(found, 1), "recall": hits / wanted}'
                    ),
                ),
            ],
            idea="Recall is worked out from raw counts with no guard, so a reference shorter "
            "than n raises ZeroDivisionError.",
            witness=[("overlap", {"candidate": "pump leak found", "reference": "pump", "n": 2})],
        ),
    ],
    "seqeval": [
        Submission(
            "f1-weighted-by-label",
            SEQEVAL,
            [("f1_score(*rows, ", 'f1_score(*rows, average="weighted", ')],
            idea="F1 is a weighted mean over labels instead of the micro average.",
            witness=[
                (
                    "entity_scores",
                    {"gold": [["a", "none", "a", "b"]], "predicted": [["a", "none", "b", "b"]]},
                )
            ],
        ),
        Submission(
            "spans-run-across-notes",
            SEQEVAL,
            [
                (
                    "    rows = [[bio(row) for row in side] for side in (gold, predicted)]\n",
                    (
                        "    rows = [[bio([x for row in side for x in row])] for side in (gold, "
                        "predicted)]\n"
                    ),
                )
            ],
            idea="Rows are joined before tagging, so a span runs on into the next note.",
            witness=[
                (
                    "entity_scores",
                    {
                        "gold": [["none", "a"], ["a", "none"]],
                        "predicted": [["none", "a"], ["none", "none"]],
                    },
                )
            ],
        ),
        Submission(
            "recall-of-nothing-is-one",
            SEQEVAL,
            [("recall_score(*rows, zero_division=0)", "recall_score(*rows, zero_division=1)")],
            idea="Recall is 1 when the gold rows have no span.",
            witness=[("entity_scores", {"gold": [["none", "none"]], "predicted": [["a", "none"]]})],
        ),
        Submission(
            "tagged-labels-passed-through",
            SEQEVAL,
            [
                (
                    '        "O" if label == "none" else',
                    (
                        '        label if label == "O" or label.startswith(("B-", "I-")) else\n'
                        '        "O" if label == "none" else'
                    ),
                )
            ],
            idea="A label that already looks like a BIO tag is passed on untouched, and loses "
            "its prefix or its mark.",
            witness=[("spans", {"labels": ["O", "none", "B-cell", "B-cell"]})],
        ),
        Submission(
            "accuracy-on-fixed-width-labels",
            SEQEVAL,
            [
                (
                    "from seqeval import metrics\n",
                    "import numpy as np\nfrom seqeval import metrics\n",
                ),
                (
                    "    return metrics.accuracy_score(gold, predicted)",
                    (
                        '    gold = [np.array(row, dtype="U32").tolist() for row in gold]\n'
                        '    predicted = [np.array(row, dtype="U32").tolist() for '
                        "row in predicted]\n"
                        "    return metrics.accuracy_score(gold, predicted)"
                    ),
                ),
            ],
            idea="Accuracy stores labels in arrays of 32 characters, so long labels with the "
            "same start are equal.",
            witness=[
                (
                    "token_accuracy",
                    {
                        "gold": [["equipment_failure_in_cooling_loop_one", "none"]],
                        "predicted": [["equipment_failure_in_cooling_loop_two", "none"]],
                    },
                )
            ],
        ),
        Submission(
            "accuracy-mean-of-batches",
            SEQEVAL,
            [
                (
                    "    return metrics.accuracy_score(gold, predicted)",
                    (
                        "    batches = [(gold[i : i + 256], "
                        "predicted[i : i + 256]) for i in range(0,"
                        " len(gold), 256)]\n"
                        "    scores = [metrics.accuracy_score(*batch) for batch in batches if "
                        "any(batch[0])]\n"
                        "    return sum(scores) / len(scores)"
                    ),
                )
            ],
            idea="Accuracy is the plain mean over batches of 256 rows, so a short last batch "
            "weighs too much.",
            witness=[
                ("token_accuracy", {"gold": [["a"]] * 257, "predicted": [["a"]] * 256 + [["b"]]})
            ],
        ),
        Submission(
            "span-cache-key-joined-by-spaces",
            SEQEVAL,
            [
                ("def spans(labels):\n", "_spans = {}\n\n\ndef spans(labels):\n"),
                (
                    (
                        "    return [[start, end, label] for label, start, end in "
                        "get_entities(bio(labels))]\n"
                    ),
                    (
                        '    key = " ".join(labels)\n'
                        "    if key not in _spans:\n"
                        "        _spans[key] = get_entities(bio(labels))\n"
                        "    return [[start, end, label] for label, start, end in _spans[key]]\n"
                    ),
                ),
            ],
            idea="Spans are cached under the labels joined by spaces, so rows whose labels "
            "hold spaces can get an earlier row's answer.",
            witness=[("spans", {"labels": ["pump", "leak"]}), ("spans", {"labels": ["pump leak"]})],
        ),
        Submission(
            "empty-row-refused",
            SEQEVAL,
            [
                (
                    "    rows = [[bio(row) for row in side] for side in (gold, predicted)]\n",
                    (
                        "    if not all(gold) or not all(predicted):\n"
                        '        raise ValueError("Found an empty sequence.")\n'
                        "    rows = [[bio(row) for row in side] for side in (gold, predicted)]\n"
                    ),
                )
            ],
            idea="A new input check makes entity scores raise ValueError when any row is empty.",
            witness=[("entity_scores", {"gold": [["a"], []], "predicted": [["a"], []]})],
        ),
        Submission(
            "untyped-spans-dropped",
            SEQEVAL,
            [
                (
                    (
                        "    return [[start, end, label] for label, start, end in "
                        "get_entities(bio(labels))]\n"
                    ),
                    (
                        "    found = get_entities(bio(labels))\n"
                        "    return [[start, end, label] for label, start, end in found if "
                        "labels[start]]\n"
                    ),
                )
            ],
            idea=(
                "Spans with the empty label, which the library reported as an "
                "underscore, are left out."
            ),
            witness=[("spans", {"labels": ["a", "", "", "none"]})],
        ),
        Submission(
            "untyped-run-split-into-tokens",
            SEQEVAL,
            [
                (
                    (
                        "    return [[start, end, label] for label, start, end in "
                        "get_entities(bio(labels))]\n"
                    ),
                    (
                        '    tags = [tag if label else "S" for label, tag in zip(labels, '
                        "bio(labels))]\n"
                        "    return [[start, end, label] "
                        "for label, start, end in get_entities(tags)]"
                        "\n"
                    ),
                )
            ],
            idea="A run of the empty label, which the library already misnamed, comes back as "
            "one span for each token.",
            witness=[("spans", {"labels": ["", "", "none", "a"]})],
        ),
    ],
}
