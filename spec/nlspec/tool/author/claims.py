"""`nlspec claims`: whether each of the lessons' conclusions holds under one seed."""

from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import Section

MARGINS = (
    "A margin says how far a claim is from breaking, and is negative if the claim is broken. A "
    "claim about an exact value has a margin of at most 0."
)


def claims_data(study: Study, made: list[str]) -> Data:
    """Judge every claim. Those that are not `made` are marked as retracted."""
    claims = {
        name: {
            "holds": judged.holds,
            "margin": judged.margin,
            "unit": CLAIMS[name].unit,
            "law": CLAIMS[name].law,
            "retracted": name not in made,
            "says": CLAIMS[name].sentence,
            "evidence": judged.evidence,
        }
        for name, judged in judge_all(study).items()
    }
    return {"seed": study.fiction.seed, "claims": claims}


def outcome(holds: bool, is_retracted: bool) -> str:
    if is_retracted:
        return "retracted"
    return "holds" if holds else "BROKEN"


def claims_section(data: Data) -> Section:
    """Lay out the result of `claims_data`."""
    outcomes, rows = [], []
    for name, claim in data["claims"].items():
        outcomes.append(outcome(claim["holds"], claim["retracted"]))
        result = f"{outcomes[-1]} (law)" if claim["law"] else outcomes[-1]
        margin = f"{claim['margin']:+.4f}"
        rows.append([name, result, margin, claim["unit"], claim["says"], claim["evidence"]])
    retracted = outcomes.count("retracted")
    title = f"{outcomes.count('holds')} of the {len(rows) - retracted} claims hold"
    if retracted:
        title += f", with {retracted} more retracted"
    headers = ["claim", "outcome", "margin", "unit", "statement", "evidence"]
    widths = [None, None, None, None, 34, 30]
    return Section(f"Under seed {data['seed']}, {title}", headers, rows, MARGINS, widths)
