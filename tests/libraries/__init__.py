"""Real libraries, their adapters, and an explanation of each way in which they fail the spec."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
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
    """One way in which a library differs from the lessons, and the rules that it breaks."""

    type: str  # "convention" for a reasonable choice, or "defect" for a silently surprising number
    what: str
    rules: str  # separated by spaces. The manual's example comes from the first.


@dataclass(frozen=True)
class Library:
    name: str
    title: str
    differences: tuple[Difference, ...] = ()
    own_tokens: bool = False

    @property
    def known(self):
        return FOLDER / f"known/{self.name}{'_own_tokens' if self.own_tokens else ''}.txt"

    @property
    def in_javascript(self):
        return self.name == "js_rouge"

    @property
    def adapter(self):
        if self.in_javascript and not (ADAPTERS / "node_modules/js-rouge").exists():
            certificates = os.getenv("NPM_CERTIFICATES") or os.getenv("NODE_EXTRA_CA_CERTS", "")
            environment = os.environ | {"NODE_EXTRA_CA_CERTS": certificates}
            install = [shutil.which("npm") or "npm", "install", "--no-package-lock", "--silent"]
            subprocess.run(install, cwd=ADAPTERS, check=True, env=environment)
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


CASE = Difference("convention", "Does not lower-case.", "NL59.lower-case")
EMPTY = Difference("convention", "Rejects an empty text.", "NL59.no-n-gram NL61.recall-is-free")
DROPS_PUNCTUATION = Difference(
    "convention",
    "Splits at punctuation and drops it, as the original ROUGE script did.",
    "NL59.punctuation-stays NL59.commas NL59.whole-tokens",
)
ONLY_ASCII = Difference(
    "defect",
    "Silently drops letters other than a-z, because it is designed for English. Different words "
    "can then match, and text in other scripts scores 0.",
    "NL59.any-script NL59.lower-case",
)
NO_REPEATS = Difference(
    "defect",
    "By default, counts a repeated n-gram only once, whereas ROUGE clips the counts.",
    "NL60.smaller-count NL60.every-n",
)
COMMAS = Difference("convention", "Does not strip commas from words.", "NL59.commas NL59.n-grams")
FULL_STOPS = Difference(
    "convention", "Splits at full stops and drops them.", "NL59.punctuation-stays NL59.whole-tokens"
)
UNDERSCORE = Difference("convention", "Reports an empty label as '_'.", "NL67.whole-labels")
TREEBANK = Difference(
    "convention",
    "Treats each comma and full stop as a token, as the Penn Treebank does.",
    "NL59.punctuation-stays NL59.commas NL59.n-grams",
)

LIBRARIES = [
    Library("rouge_score", "rouge-score", (DROPS_PUNCTUATION, ONLY_ASCII)),
    Library("rouge_score", "rouge-score, with its own tokens", own_tokens=True),
    Library("rouge", "rouge (pltrdy)", (NO_REPEATS, COMMAS, FULL_STOPS, CASE, EMPTY)),
    Library("nltk", "nltk, with our tokens"),
    Library("seqeval", "seqeval", (UNDERSCORE,)),
    Library("scikit_learn", "scikit-learn"),
    Library("js_rouge", "js-rouge", (TREEBANK, CASE, EMPTY)),
]
