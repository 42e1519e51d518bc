"""Wrong edits of the JavaScript port, which shares no code with the catalogue of mistakes.

Each changes examples/impl.js, and has the note that a report should send its author to first,
and the operations whose worked cases it fails, unless those are most.
"""

import tempfile
from pathlib import Path

from nlspec.tool.check.implementations.program import Program
from nlspec.tool.check.suite import select
from tests.helpers import JS_PORT, edited, save
from tests.measures import examined, required_cases

from . import Submission

PORT = JS_PORT.read_text("utf-8")
MATCHED = "const matched = clipped(found, wanted);"
RUNS = "if (label === labels[i - 1])"
LOWER = ".map((piece) => piece.toLowerCase())"
KIND = "largest(countsOf(labels.filter((label) => label !== NONE)), fallback)"


def port(name, note, only, old, new, is_known=False):
    return Submission(name, PORT, [(old, new)], only=only, rule=note, is_known=is_known)


# By the name that the diagnosis should give.
KNOWN = [
    port(
        "case-kept",
        "NL59",
        "tokenize,overlap,score_summaries,label_tokens",
        LOWER,
        "",
        is_known=True,
    ),
    port(
        "ascii-lower-case",
        "NL59",
        "tokenize,label_tokens",
        "piece.toLowerCase()",
        "piece.replace(/[A-Z]/g, (c) => c.toLowerCase())",
        is_known=True,
    ),
    port(
        "commas-split",
        "NL59",
        "tokenize,overlap,score_summaries",
        r"/[ \t\r\n]+/",
        r"/[\s,]+/",
        is_known=True,
    ),
    port(
        "ascii-word-character-tokens",
        "NL59",
        "",
        r"text.split(/[ \t\r\n]+/)",
        r"text.split(/\W+/)",
        is_known=True,
    ),
    port(
        "unclipped-counts",
        "NL60",
        "overlap,score_summaries",
        MATCHED,
        "const matched = found.filter((g) => wanted.includes(g)).length;",
        is_known=True,
    ),
    port(
        "n-grams-in-a-set",
        "NL60",
        "overlap,score_summaries",
        'join(" "));\n  return found;',
        'join(" "));\n  return [...new Set(found)];',
        is_known=True,
    ),
    port(
        "n-grams-run-together",
        "NL59",
        "overlap",
        'i + n).join(" ")',
        'i + n).join("")',
        is_known=True,
    ),
    port(
        "last-n-gram-lost",
        "NL59",
        "overlap,score_summaries",
        "i + n <= tokens.length",
        "i + n < tokens.length",
        is_known=True,
    ),
    port("signed-shifts", "NL56", "random_stream,corpus", ">>> 1", ">> 1", is_known=True),
    port(
        "chance-at-or-below",
        "NL56",
        "corpus",
        "draw() < chances",
        "draw() <= chances",
        is_known=True,
    ),
    port(
        "kind-at-or-above",
        "NL56",
        "corpus",
        "each.share) > first",
        "each.share) >= first",
        is_known=True,
    ),
    port(
        "summary-deduplicated",
        "NL57",
        "corpus",
        'summary: kept.join(", ")',
        'summary: [...new Set(kept)].join(", ")',
        is_known=True,
    ),
    port(
        "content-by-membership",
        "NL62",
        "content_ok,score_summaries",
        "found.length === 1 && found[0].name === kind",
        "found.some((k) => k.name === kind)",
        is_known=True,
    ),
    port(
        "content-ignores-case",
        "NL62",
        "content_ok,score_summaries",
        "candidate.includes(cue)",
        "candidate.toUpperCase().includes(cue.toUpperCase())",
        is_known=True,
    ),
    port(
        "at-or-above-threshold",
        "NL63",
        "summarize,label_tokens",
        ": 0) > threshold",
        ": 0) >= threshold",
        is_known=True,
    ),
    port(
        "noise-votes",
        "NL63",
        "summarize,label_tokens",
        "if (kindOf.has(phrase)) votes.set",
        "votes.set",
        is_known=True,
    ),
    port(
        "selector-may-say-nothing",
        "NL63",
        "summarize",
        'kept.length ? kept.join(", ") : phrases[0]',
        'kept.join(", ")',
        is_known=True,
    ),
    port(
        "generator-falls-back-on-the-majority",
        "NL63",
        "summarize",
        "fiction.kinds[0].name)",
        "learn(fiction, train, []).majority)",
        is_known=True,
    ),
    port(
        "gold-marks-every-event",
        "NL65",
        "gold_labels,baselines",
        "(kindOf.get(phrase) === kind ? kind : NONE)",
        "kindOf.get(phrase) ?? NONE",
        is_known=True,
    ),
    port(
        "majority-tie-by-train",
        "NL71",
        "label_tokens,baselines",
        "new Map(fiction.kinds.map((kind) => [kind.name, 0]))",
        "new Map()",
        is_known=True,
    ),
    port(
        "c-marks-repeats",
        "NL72",
        "label_tokens",
        "{ word, phrase, position, kind }",
        "{ word, phrase, position: phrases.indexOf(phrase), kind }",
        is_known=True,
    ),
    port(
        "span-runs-on",
        "NL67",
        "spans,entity_scores",
        RUNS,
        "if (i > 0 && labels[i - 1] !== NONE)",
        is_known=True,
    ),
    port(
        "spans-of-all-notes-in-one-set",
        "NL67",
        "entity_scores",
        "rows.flatMap((labels, note) => spans({ labels }).map((span) => "
        "JSON.stringify([note, span]))),",
        "[...new Set(rows.flatMap((labels) => spans({ labels }).map((span) => "
        "JSON.stringify(span))))],",
        is_known=True,
    ),
    port(
        "kind-tie-in-object-order",
        "NL68",
        "document_kind,document_accuracy",
        KIND,
        "largest(Object.entries(Object.fromEntries(countsOf(labels.filter((x) => x !== "
        "NONE)))), fallback)",
        is_known=True,
    ),
    port(
        "unmarked-gold-scores-one",
        "NL69",
        "marked_recall",
        "return share(clipped(found, wanted), wanted.length)",
        "return wanted.length ? clipped(found, wanted) / wanted.length : 1",
        is_known=True,
    ),
    port(
        "token-baseline-from-held-out",
        "NL70",
        "baselines",
        "countsOf(train.flatMap",
        "countsOf(held_out.flatMap",
        is_known=True,
    ),
]

# Many are near a known mistake. None may be named.
UNKNOWN = [
    port(
        "truncates-at-256", "NL59", "tokenize,overlap,label_tokens", LOWER, f"{LOWER}.slice(0, 256)"
    ),
    port("strips-semicolons", "NL59", "tokenize", "/^,+|,+$/g", "/^[,;]+|[,;]+$/g"),
    port(
        "drops-numbers",
        "NL59",
        "tokenize,overlap,label_tokens",
        'piece !== ""',
        "!/^[0-9]*$/.test(piece)",
    ),
    port(
        "clips-at-two",
        "NL60",
        "overlap",
        MATCHED,
        "const matched = sum([...countsOf(found)].map(([g, c]) => Math.min(2, c, "
        "countsOf(wanted).get(g) ?? 0)));",
    ),
    port("joins-with-underscores", "NL59", "overlap", 'i + n).join(" ")', 'i + n).join("_")'),
    port(
        "caps-n-at-four",
        "NL59",
        "overlap",
        "const tokens = words(text);",
        "const tokens = words(text); n = Math.min(n, 4);",
    ),
    port(
        "rounds-to-six-digits",
        "NL59",
        "balanced,score_summaries,entity_scores",
        "return share(2 * precision * recall, precision + recall)",
        "return +share(2 * precision * recall, precision + recall).toFixed(6)",
    ),
    port(
        "draws-in-float32",
        "NL56",
        "corpus",
        "stream.next().value / 2 ** 32",
        "Math.fround(stream.next().value / 2 ** 32) % 1",
    ),
    port(
        "only-noise-at-or-below",
        "NL56",
        "corpus",
        "draw() < chances.noise",
        "draw() <= chances.noise",
    ),
    port(
        "trims-the-candidate-cues",
        "NL62",
        "content_ok",
        "candidate.includes(cue)",
        "candidate.includes(cue.trim())",
    ),
    port(
        "unseen-rated-a-half",
        "NL63",
        "summarize,label_tokens",
        ": 0) > threshold",
        ": 0.5) > threshold",
    ),
    port(
        "vote-tie-to-the-shortest",
        "NL63",
        "summarize",
        "return largest(sums, fallback)",
        "return largest([...sums].sort((a, b) => a[0].length - b[0].length), fallback)",
    ),
    port(
        "drops-long-spans",
        "NL67",
        "spans",
        "  });\n  return found;",
        "  });\n  return found.filter(([a, b]) => b - a < 100);",
    ),
    port(
        "labels-compared-without-case",
        "NL67",
        "spans",
        RUNS,
        "if (label.toLowerCase() === labels[i - 1]?.toLowerCase() && labels[i - 1] !== NONE)",
    ),
    port(
        "kind-needs-a-majority",
        "NL68",
        "document_kind",
        KIND,
        "largest([...countsOf(labels.filter((x) => x !== NONE))].filter(([, c], _, all) "
        "=> 2 * c >= sum(all.map((e) => e[1]))), fallback)",
    ),
    port(
        "misspelt-variable",
        "NL58",
        "summarize,label_tokens,baselines",
        "for (const note of train)",
        "for (const note of trian)",
    ),
    port("picks-past-the-end", "NL56", "corpus", "Math.floor(draw()", "Math.round(draw()"),
    port(
        "accuracy-trims-labels",
        "NL66",
        "token_accuracy",
        "label === predicted[i][j]",
        "label.trim() === predicted[i][j].trim()",
    ),
]

# Two unrelated edits at once.
PAIRS = [
    ("case-kept", "unclipped-counts"),
    ("commas-split", "span-runs-on"),
    ("signed-shifts", "summary-deduplicated"),
    ("at-or-above-threshold", "selector-may-say-nothing"),
    ("noise-votes", "majority-tie-by-train"),
    ("n-grams-run-together", "unclipped-counts"),
    ("content-ignores-case", "unmarked-gold-scores-one"),
    ("strips-semicolons", "n-grams-in-a-set"),
    ("drops-long-spans", "token-baseline-from-held-out"),
]

EDITS = {each.name: each for each in KNOWN + UNKNOWN}


def port_with(*names):
    return edited(PORT, *(edit for name in names for edit in EDITS[name].edits))


def examined_edits(*names):
    only = [EDITS[name].only for name in names]
    chosen = select(required_cases(), only if all(only) else [], strict=False)
    with tempfile.TemporaryDirectory() as folder:
        path = save(Path(folder) / "impl.js", port_with(*names))
        return examined(Program(["node", str(path)], "impl.js", 10), chosen)
