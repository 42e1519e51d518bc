"""Real libraries under the spec: the adapters, and what we make of each difference."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

from nlspec.inputs.generators import MIXED
from nlspec.tool.check.options import Options
from nlspec.tool.check.suite import all_checks
from tests.helpers import command_for, edited
from tests.measures import report_on

FOLDER = Path(__file__).parent
ADAPTERS = FOLDER / "adapters"


@dataclass(frozen=True)
class Difference:
    """One way in which a library departs from the lessons, and the rules that it breaks."""

    sort: str
    what: str
    rules: tuple[str, ...]


@dataclass(frozen=True)
class Library:
    name: str
    title: str
    package: str
    differences: list[Difference] = field(default_factory=list, compare=False)
    own_tokens: bool = False

    @property
    def known(self):
        return FOLDER / f"known/{self.name}{'_own_tokens' if self.own_tokens else ''}.txt"

    @property
    def in_javascript(self):
        return self.package == "js-rouge"

    @property
    def version(self):
        if self.in_javascript:
            return json.loads((ADAPTERS / "package.json").read_text())["dependencies"][self.package]
        return version(self.package)

    @property
    def adapter(self):
        if self.in_javascript and not (ADAPTERS / "node_modules" / self.package).exists():
            certificates = {
                "NODE_EXTRA_CA_CERTS": os.environ.get("NPM_CERTIFICATES")
                or os.environ.get("NODE_EXTRA_CA_CERTS", "")
            }
            install = [shutil.which("npm") or "npm", "install", "--no-package-lock", "--silent"]
            subprocess.run(install, cwd=ADAPTERS, check=True, env=os.environ | certificates)
        return str(ADAPTERS / f"with_{self.name}.{'js' if self.in_javascript else 'py'}")

    def source(self, edits=()):
        return edited(Path(self.adapter).read_text("utf-8"), *edits)

    def options(self, edits=(), **options):
        """A Python library is given as an object, since it takes seconds to start afresh."""
        options |= {"own_tokens": self.own_tokens, "diagnose": False}
        if self.in_javascript:
            return Options(command=command_for("node", self.adapter), **options)
        names = {"__name__": __name__}
        exec(self.source(edits), names)
        return Options(SimpleNamespace(**names), **options)


@cache
def checked(library):
    """The JSON report of the cases, the tables and random input, against the known failures."""
    chosen = (x for x in all_checks() if x.kind in ("case", "table") or x.name == MIXED.name)
    only = tuple(x.id for x in chosen if not x.strict)
    return report_on(library.options(known=library.known, only=only)).data()


def failed_cases(library):
    statuses = checked(library)["checks"]
    return [x for x in all_checks() if x.kind == "case" and statuses.get(x.id) == "fail"]


def convention(what, *rules):
    return Difference("convention", what, rules)


def defect(what, *rules):
    return Difference("defect", what, rules)


CASE = convention("Keeps case.", "NL59.lower-case")
EMPTY = convention("Raises an error on an empty text.", "NL59.no-n-gram", "NL61.recall-is-free")

LIBRARIES = [
    Library(
        "rouge_score",
        "rouge-score",
        "rouge-score",
        [
            convention(
                "Splits at punctuation and drops it, as the first ROUGE did.",
                "NL59.punctuation-stays",
                "NL59.commas",
                "NL59.whole-tokens",
            ),
            defect(
                "Drops letters beyond a-z without a word, so that different words match "
                "and other scripts score 0. By design, for English.",
                "NL59.any-script",
                "NL59.lower-case",
            ),
        ],
    ),
    Library("rouge_score", "rouge-score, its own tokens", "rouge-score", own_tokens=True),
    Library(
        "rouge",
        "rouge (pltrdy)",
        "rouge",
        [
            defect(
                "Keeps n-grams in a set by default, which is not ROUGE's clipped count.",
                "NL60.smaller-count",
                "NL60.every-n",
            ),
            convention("Keeps commas on their words.", "NL59.commas", "NL59.n-grams"),
            convention(
                "Splits at every full stop and drops it.",
                "NL59.punctuation-stays",
                "NL59.whole-tokens",
            ),
            CASE,
            EMPTY,
        ],
    ),
    Library("nltk", "nltk, our tokens", "nltk"),
    Library(
        "seqeval",
        "seqeval, BIO tags",
        "seqeval",
        [
            convention("Reports an empty label as an underscore.", "NL67.whole-labels"),
        ],
    ),
    Library("scikit_learn", "scikit-learn", "scikit-learn"),
    Library(
        "js_rouge",
        "js-rouge",
        "js-rouge",
        [
            convention(
                "Makes a token of each comma and full stop, as the Penn Treebank does.",
                "NL59.punctuation-stays",
                "NL59.commas",
                "NL59.n-grams",
            ),
            CASE,
            EMPTY,
        ],
    ),
]
