"""Thirty model-written bugs, ten for each library adapter, planted without sight of the suite."""

PLANTED = [
    {
        "library": "rouge_score",
        "name": "stemmer-switched-on",
        "idea": "The scorer stems words, so different inflections match.",
        "edits": [("tokenizer=tokenizer)", "use_stemmer=True, tokenizer=tokenizer)")],
        "witness": [
            ("overlap", {"candidate": "the pumps failed", "reference": "the pump fails", "n": 1})
        ],
    },
    {
        "library": "rouge_score",
        "name": "sides-swapped-for-large-n",
        "idea": "For n above 9, precision and recall change places.",
        "edits": [("for text in (reference, candidate)", "for text in (candidate, reference)")],
        "witness": [
            (
                "overlap",
                {
                    "candidate": "a b c d e f g h i j",
                    "reference": "a b c d e f g h i j k l",
                    "n": 10,
                },
            )
        ],
    },
    {
        "library": "rouge_score",
        "name": "candidate-cut-at-512-tokens",
        "idea": "Only the first 512 tokens of the candidate are scored.",
        "edits": [
            (
                "    if n > 9:",
                (
                    "    if len(words := tokenize(candidate)) > 512:\n"
                    '        candidate = " ".join(words[:512])\n'
                    "    if n > 9:"
                ),
            )
        ],
        "witness": [("overlap", {"candidate": "ok " * 520 + "leak", "reference": "leak", "n": 1})],
    },
    {
        "library": "rouge_score",
        "name": "cached-reference-counts-used-up",
        "idea": (
            "The last reference's n-gram counts are kept and matching uses them up, so "
            "scoring against the same reference again finds too little."
        ),
        "edits": [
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
        "witness": [
            ("overlap", {"candidate": "pump leak", "reference": "pump leak found", "n": 1}),
            ("overlap", {"candidate": "leak found", "reference": "pump leak found", "n": 1}),
        ],
    },
    {
        "library": "rouge_score",
        "name": "equal-texts-shortcut",
        "idea": (
            "Equal non-empty texts score 1 at once, even when they are too short to have an n-gram."
        ),
        "edits": [
            (
                "    if n > 9:",
                (
                    "    if candidate == reference and tokenize(candidate):\n"
                    '        return {"precision": 1.0, "recall": 1.0}\n'
                    "    if n > 9:"
                ),
            )
        ],
        "witness": [("overlap", {"candidate": "pump leak", "reference": "pump leak", "n": 3})],
    },
    {
        "library": "rouge_score",
        "name": "ngrams-stop-at-line-breaks",
        "idea": "N-grams are counted line by line, so none spans a line break.",
        "edits": [
            (
                "    scorer = rouge_scorer.RougeScorer(",
                (
                    '    if "\\n" in candidate + reference:  # a sentence a line, as for rougeLsum'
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
        "witness": [
            (
                "overlap",
                {
                    "candidate": "pump leak\nfound today",
                    "reference": "pump leak found today",
                    "n": 2,
                },
            )
        ],
    },
    {
        "library": "rouge_score",
        "name": "hyphenated-words-glued",
        "idea": (
            "Overlap joins the parts of a hyphenated word, which the library split and "
            "the reference keeps with its hyphen."
        ),
        "edits": [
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
        "witness": [
            (
                "overlap",
                {"candidate": "re-set the pump", "reference": "reset the re entry pump", "n": 1},
            )
        ],
    },
    {
        "library": "rouge_score",
        "name": "other-scripts-not-implemented",
        "idea": (
            "Two texts with letters, of which the library's tokenizer leaves nothing, now"
            " raise NotImplementedError instead of scoring 0."
        ),
        "edits": [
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
        "witness": [("overlap", {"candidate": "насос течёт", "reference": "насос стоит", "n": 1})],
    },
    {
        "library": "rouge_score",
        "name": "tokenize-folds-accents",
        "idea": (
            "Tokenize strips accents from letters, where the library split the word and "
            "the reference keeps them."
        ),
        "edits": [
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
        "witness": [("tokenize", {"text": "naïve café"})],
    },
    {
        "library": "rouge_score",
        "name": "balanced-smoothed-by-epsilon",
        "idea": "The zero check of F1 gives way to 1e-8 in the denominator.",
        "edits": [
            (
                "scoring.fmeasure(precision, recall)",
                "2 * precision * recall / (precision + recall + 1e-8)",
            )
        ],
        "witness": [("balanced", {"precision": 0.5, "recall": 0.5})],
    },
    {
        "library": "rouge",
        "name": "scores-rounded-to-five-places",
        "idea": "Scores are rounded to five decimals, as ROUGE-1.5.5 prints them.",
        "edits": [
            (
                '    return {"precision"',
                (
                    "    scores = {m: {s: round(v, 5) for s, v in row.items()} for m, row in "
                    "scores.items()}\n"
                    '    return {"precision"'
                ),
            )
        ],
        "witness": [
            ("overlap", {"candidate": "pump leak found", "reference": "pump stopped", "n": 1})
        ],
    },
    {
        "library": "rouge",
        "name": "rouge-5-not-implemented",
        "idea": "An off-by-one in the guard turns n = 5 into NotImplementedError.",
        "edits": [("if n > 5:", "if n not in range(5):")],
        "witness": [("overlap", {"candidate": "a b c d e f", "reference": "a b c d e", "n": 5})],
    },
    {
        "library": "rouge",
        "name": "two-empty-texts-are-perfect",
        "idea": "Two empty texts, which the library refused, now score 1.",
        "edits": [
            (
                "    [scores] = ",
                (
                    "    if not candidate and not reference:\n"
                    '        return {"precision": 1.0, "recall": 1.0}\n'
                    "    [scores] = "
                ),
            )
        ],
        "witness": [("overlap", {"candidate": "", "reference": "", "n": 1})],
    },
    {
        "library": "rouge",
        "name": "precision-divides-by-all-ngrams",
        "idea": (
            "Precision divides distinct matches by all the candidate's n-grams, so it "
            "changes only where an n-gram repeats."
        ),
        "edits": [
            (
                '    return {"precision"',
                (
                    '    raw = Rouge(metrics=[f"rouge-{n}"], raw_results=True, '
                    "return_lengths=True)\n"
                    "    [counts] = raw.get_scores(candidate, reference)\n"
                    '    if (size := counts["lengths"]["hyp"] - n + 1) >= '
                    'max(counts[f"rouge-{n}"]["hyp"], 1):\n'
                    '        scores[f"rouge-{n}"]["p"] = counts[f"rouge-{n}"]["overlap"] / size\n'
                    '    return {"precision"'
                ),
            )
        ],
        "witness": [
            (
                "overlap",
                {"candidate": "leak leak leak pump", "reference": "leak leak valve", "n": 1},
            )
        ],
    },
    {
        "library": "rouge",
        "name": "only-candidate-lower-cased",
        "idea": "The candidate is lower-cased but the reference is not.",
        "edits": [("get_scores(candidate, reference)", "get_scores(candidate.lower(), reference)")],
        "witness": [
            ("overlap", {"candidate": "Pump leak found", "reference": "Pump leak today", "n": 1})
        ],
    },
    {
        "library": "rouge",
        "name": "text-after-first-stop-lost",
        "idea": (
            "Only the reference's first sentence is scored, so words after a full stop "
            "and a space are lost."
        ),
        "edits": [
            (
                "    [scores] = ",
                '    reference = reference.split(". ")[0] or reference\n    [scores] = ',
            )
        ],
        "witness": [
            (
                "overlap",
                {"candidate": "pump leak valve", "reference": "pump leak. valve shut", "n": 1},
            )
        ],
    },
    {
        "library": "rouge",
        "name": "cache-ignores-which-side",
        "idea": (
            "Scores are cached under the unordered pair of texts, so the reversed call "
            "gets the earlier answer."
        ),
        "edits": [
            ("from rouge import Rouge\n", "from rouge import Rouge\n\n_cache = {}\n"),
            (
                ('    [scores] = Rouge(metrics=[f"rouge-{n}"]).get_scores(candidate, reference)\n'),
                (
                    "    key = (frozenset((candidate, reference)), n)\n"
                    "    if key not in _cache:\n"
                    '        _cache[key] = Rouge(metrics=[f"rouge-{n}"]).get_scores(candidate, '
                    "reference)\n"
                    "    [scores] = _cache[key]\n"
                ),
            ),
        ],
        "witness": [
            ("overlap", {"candidate": "pump", "reference": "pump leak", "n": 1}),
            ("overlap", {"candidate": "pump leak", "reference": "pump", "n": 1}),
        ],
    },
    {
        "library": "rouge",
        "name": "texts-cut-at-10000-characters",
        "idea": "Each text is silently cut after 10,000 characters.",
        "edits": [
            (
                "    [scores] = ",
                (
                    "    candidate, reference = candidate[:10_000], reference[:10_000]\n"
                    "    [scores] = "
                ),
            )
        ],
        "witness": [
            (
                "overlap",
                {
                    "candidate": " ".join(f"word{i}" for i in range(1500)),
                    "reference": "word1 word1499",
                    "n": 1,
                },
            )
        ],
    },
    {
        "library": "rouge",
        "name": "compatibility-forms-merged",
        "idea": (
            "Texts are normalised to NFKC, so words that differ in ligatures, "
            "superscripts or composed accents match."
        ),
        "edits": [
            (
                "from rouge import Rouge\n",
                "from unicodedata import normalize\n\nfrom rouge import Rouge\n",
            ),
            (
                "    [scores] = ",
                (
                    '    candidate, reference = normalize("NFKC", candidate), normalize("NFKC", '
                    "reference)\n"
                    "    [scores] = "
                ),
            ),
        ],
        "witness": [("overlap", {"candidate": "area 5 m²", "reference": "area 5 m2", "n": 1})],
    },
    {
        "library": "rouge",
        "name": "short-reference-divides-by-zero",
        "idea": (
            "Recall is worked out from raw counts with no guard, so a reference shorter "
            "than n raises ZeroDivisionError."
        ),
        "edits": [
            ('Rouge(metrics=[f"rouge-{n}"])', 'Rouge(metrics=[f"rouge-{n}"], raw_results=True)'),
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
        "witness": [("overlap", {"candidate": "pump leak found", "reference": "pump", "n": 2})],
    },
    {
        "library": "seqeval",
        "name": "f1-weighted-by-label",
        "idea": "F1 is a weighted mean over labels instead of the micro average.",
        "edits": [("f1_score(*rows, ", 'f1_score(*rows, average="weighted", ')],
        "witness": [
            (
                "entity_scores",
                {"gold": [["a", "none", "a", "b"]], "predicted": [["a", "none", "b", "b"]]},
            )
        ],
    },
    {
        "library": "seqeval",
        "name": "spans-run-across-notes",
        "idea": "Rows are joined before tagging, so a span runs on into the next note.",
        "edits": [
            (
                "    rows = [[bio(row) for row in side] for side in (gold, predicted)]\n",
                (
                    "    rows = [[bio([x for row in side for x in row])] for side in (gold, "
                    "predicted)]\n"
                ),
            )
        ],
        "witness": [
            (
                "entity_scores",
                {
                    "gold": [["none", "a"], ["a", "none"]],
                    "predicted": [["none", "a"], ["none", "none"]],
                },
            )
        ],
    },
    {
        "library": "seqeval",
        "name": "recall-of-nothing-is-one",
        "idea": "Recall is 1 when the gold rows have no span.",
        "edits": [("recall_score(*rows, zero_division=0)", "recall_score(*rows, zero_division=1)")],
        "witness": [("entity_scores", {"gold": [["none", "none"]], "predicted": [["a", "none"]]})],
    },
    {
        "library": "seqeval",
        "name": "tagged-labels-passed-through",
        "idea": (
            "A label that already looks like a BIO tag is passed on untouched, and loses "
            "its prefix or its mark."
        ),
        "edits": [
            (
                '        "O" if label == "none" else',
                (
                    '        label if label == "O" or label.startswith(("B-", "I-")) else\n'
                    '        "O" if label == "none" else'
                ),
            )
        ],
        "witness": [("spans", {"labels": ["O", "none", "B-cell", "B-cell"]})],
    },
    {
        "library": "seqeval",
        "name": "accuracy-on-fixed-width-labels",
        "idea": (
            "Accuracy stores labels in arrays of 32 characters, so long labels with the "
            "same start are equal."
        ),
        "edits": [
            ("from seqeval import metrics\n", "import numpy as np\nfrom seqeval import metrics\n"),
            (
                "    return metrics.accuracy_score(gold, predicted)",
                (
                    '    gold = [np.array(row, dtype="U32").tolist() for row in gold]\n'
                    '    predicted = [np.array(row, dtype="U32").tolist() for row in predicted]\n'
                    "    return metrics.accuracy_score(gold, predicted)"
                ),
            ),
        ],
        "witness": [
            (
                "token_accuracy",
                {
                    "gold": [["equipment_failure_in_cooling_loop_one", "none"]],
                    "predicted": [["equipment_failure_in_cooling_loop_two", "none"]],
                },
            )
        ],
    },
    {
        "library": "seqeval",
        "name": "accuracy-mean-of-batches",
        "idea": (
            "Accuracy is the plain mean over batches of 256 rows, so a short last batch "
            "weighs too much."
        ),
        "edits": [
            (
                "    return metrics.accuracy_score(gold, predicted)",
                (
                    "    batches = [(gold[i : i + 256], predicted[i : i + 256]) for i in range(0,"
                    " len(gold), 256)]\n"
                    "    scores = [metrics.accuracy_score(*batch) for batch in batches if "
                    "any(batch[0])]\n"
                    "    return sum(scores) / len(scores)"
                ),
            )
        ],
        "witness": [
            ("token_accuracy", {"gold": [["a"]] * 257, "predicted": [["a"]] * 256 + [["b"]]})
        ],
    },
    {
        "library": "seqeval",
        "name": "span-cache-key-joined-by-spaces",
        "idea": (
            "Spans are cached under the labels joined by spaces, so rows whose labels "
            "hold spaces can get an earlier row's answer."
        ),
        "edits": [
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
        "witness": [("spans", {"labels": ["pump", "leak"]}), ("spans", {"labels": ["pump leak"]})],
    },
    {
        "library": "seqeval",
        "name": "empty-row-refused",
        "idea": ("A new input check makes entity scores raise ValueError when any row is empty."),
        "edits": [
            (
                "    rows = [[bio(row) for row in side] for side in (gold, predicted)]\n",
                (
                    "    if not all(gold) or not all(predicted):\n"
                    '        raise ValueError("Found an empty sequence.")\n'
                    "    rows = [[bio(row) for row in side] for side in (gold, predicted)]\n"
                ),
            )
        ],
        "witness": [("entity_scores", {"gold": [["a"], []], "predicted": [["a"], []]})],
    },
    {
        "library": "seqeval",
        "name": "untyped-spans-dropped",
        "idea": (
            "Spans with the empty label, which the library reported as an underscore, are left out."
        ),
        "edits": [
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
        "witness": [("spans", {"labels": ["a", "", "", "none"]})],
    },
    {
        "library": "seqeval",
        "name": "untyped-run-split-into-tokens",
        "idea": (
            "A run of the empty label, which the library already misnamed, comes back as "
            "one span for each token."
        ),
        "edits": [
            (
                (
                    "    return [[start, end, label] for label, start, end in "
                    "get_entities(bio(labels))]\n"
                ),
                (
                    '    tags = [tag if label else "S" for label, tag in zip(labels, '
                    "bio(labels))]\n"
                    "    return [[start, end, label] for label, start, end in get_entities(tags)]"
                    "\n"
                ),
            )
        ],
        "witness": [("spans", {"labels": ["", "", "none", "a"]})],
    },
]
