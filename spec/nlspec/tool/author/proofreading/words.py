"""What the words around a figure speak of: a procedure or a system, a metric, a count."""

import re
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from nlref.summaries import PROCEDURES
from nlref.systems import SYSTEMS

# For each topic, the words that bring it up. Where two could match, the earlier one does.
CUES = {
    "A": r"(?-i:(?<=[\w,>] )A\b|\bA(?= (—|is|gets|has|and|leads|marks|scores)\b|[,.:'’]| —))",
    "D": r"(?-i:\bD\b)|system that learns nothing",
    "copy": r"\bcop(y|ies)\b|input back",
    "first": r"first[- ]phrase",
    "selector": r"\bselector",
    "generator": r"\bgenerator",
    "filler": r"\bfiller|\bappend|\bpadd",
    "baseline": r"\bbaseline",
    "best": r"\bbest\b",
    "supposed": r"\b(suppos|imagin|hypothetic|would\b|if\b(?=.{1,40}\b(had|were|got)\b))",
    "margin": r"\b(difference|distance|gap|below|behind|ahead|margin|more than|less than|by)\b",
    "bigram": r"\b(2-|bi)gram|word pairs",
    "length": r"\blength",
    "recall": r"\brecall",
    "precision": r"\bprecision",
    "balanced": r"\bbalanced|\bF1\b",
    "content": r"\bcontent",
    "token": r"\btoken[- ](level|accuracy|baseline|score)|\bon tokens",
    "entity": r"\bentit(y|ies)|\bspans?\b",
    "document": r"\bdocument",
    "overlap": r"\boverlap",
    "threshold": r"\b(threshold|rate)",
    "chance": r"\b(chance|probabilit|share|odds)",
    "seed": r"\b(seed|stream)",
    "training": r"\b(train|learn)",
    "notes": r"\bnotes?\b|\bheld[- ]out",
    "summary": r"\bsummar(y|ies)",
    "tokens": r"\btokens\b",
    "marked": r"\bmarked",
    "not": r"\b(not|unmarked)\b",
    "kinds": r"\bkinds\b",
    "procedures": r"\bprocedures\b",
    "systems": r"\bsystems\b",
    "metrics": r"\bmetrics\b",
}
# Words that bring up a second topic too.
ALSO = {"above": ("margin", "threshold"), "token baseline": ("token", "baseline")}
PREDICTORS = PROCEDURES | SYSTEMS
MEASURES = {"bigram", "length", "recall", "precision", "balanced", "content"}
MEASURES |= {"token", "entity", "document", "overlap"}

SENTENCE_END = re.compile(r"[.?!][”\")]*(\s+|$)")
CLAUSE_END = re.compile(r"[,;:]\s|\s[—–|]\s|\s(and|but|while|whereas|against|than)\s|[.?!](\s|$)")


@dataclass(frozen=True)
class Cue:
    """Some words that bring up a topic, and where they stand."""

    topic: str
    start: int
    end: int


@cache
def cue_patterns(labels: tuple[str, ...]) -> list[tuple[re.Pattern[str], tuple[str, ...]]]:
    """List each pattern with the topics that it brings up."""
    cues: list[tuple[str, tuple[str, ...]]]
    cues = [(re.escape(each.title), (name,)) for name, each in PREDICTORS.items()]
    cues += [(rf"\b{words}\b", topics) for words, topics in ALSO.items()]
    cues += [(rf"(?-i:\b{name}\b)", (name,)) for name in SYSTEMS if name not in CUES]
    cues += [(pattern, (topic,)) for topic, pattern in CUES.items()]
    cues += [(rf"\b{re.escape(label)}\b", (f"label {label}",)) for label in labels]
    return [(re.compile(spaced(pattern), re.IGNORECASE), topics) for pattern, topics in cues]


def spaced(pattern: str) -> str:
    """Let a space between two words of a pattern stand for several, as around emphasis."""
    return re.sub(r"(?<=[a-z])(\\? |\[- \])(?=[a-z(])", "[- ]+", pattern)


def cues_in(text: str, labels: tuple[str, ...] = ()) -> list[Cue]:
    """Find the cues in a text, in reading order. No two patterns match the same characters."""
    cues: list[Cue] = []
    taken: set[int] = set()
    for pattern, topics in cue_patterns(labels):
        for found in pattern.finditer(text):
            if taken.isdisjoint(range(*found.span())):
                taken.update(range(*found.span()))
                cues += [Cue(topic, *found.span()) for topic in topics]
    return sorted(cues, key=lambda cue: cue.start)


class Topics:
    """The topics of a paragraph, of each of its sentences, and of each clause."""

    def __init__(self, text: str, labels: tuple[str, ...]) -> None:
        self.sentence_ends = [found.end() for found in SENTENCE_END.finditer(text)]
        self.clause_ends = [found.end() for found in CLAUSE_END.finditer(text)]
        self.paragraph: set[str] = set()
        self.by_sentence: dict[int, set[str]] = defaultdict(set)
        self.by_clause: dict[int, set[str]] = defaultdict(set)
        for cue in cues_in(text, labels):
            self.paragraph.add(cue.topic)
            self.by_sentence[bisect(self.sentence_ends, cue.start)].add(cue.topic)
            self.by_clause[bisect(self.clause_ends, cue.start)].add(cue.topic)

    def around(self, position: int) -> "Surroundings":
        """Return the topics around a position."""
        clause, sentence = bisect(self.clause_ends, position), bisect(self.sentence_ends, position)
        return Surroundings(
            self.by_clause[clause], self.by_sentence[sentence], self.paragraph, clause
        )


@dataclass(frozen=True)
class Surroundings:
    """The topics around one figure."""

    clause: set[str]
    sentence: set[str]
    paragraph: set[str]
    clause_number: int
