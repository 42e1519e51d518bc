"""Each claim with its outcome, its margin and its evidence."""

from nlspec.lessons.claims import CLAIMS, judge_all
from nlspec.lessons.study import Study
from nlspec.lessons.tables import Data
from nlspec.tool.core.display import Section

MARGINS = (
    "A margin is how far a claim is from breaking, and is below 0 once it is broken. A claim of an "
    "exact value has 0 at best."
)


def claims_data(study: Study, made: list[str]) -> Data:
    """Judge every claim. Those that are not `made` are retracted."""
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


def outcome_of(claim: Data) -> str:
    if claim["retracted"]:
        return "retracted"
    outcome = "holds" if claim["holds"] else "BROKEN"
    return f"{outcome} (law)" if claim["law"] else outcome


def claims_section(data: Data) -> Section:
    """Lay out the result of `claims_data`."""
    claims = data["claims"]
    made = [claim for claim in claims.values() if not claim["retracted"]]
    held = sum(claim["holds"] for claim in made)
    title = f"Under seed {data['seed']}, {held} of the {len(made)} claims hold"
    if len(made) < len(claims):
        title += f", with {len(claims) - len(made)} more retracted"
    return Section(
        title,
        ["claim", "outcome", "margin", "unit", "it says", "evidence"],
        [
            [name, outcome_of(x), f"{x['margin']:+.4f}", x["unit"], x["says"], x["evidence"]]
            for name, x in claims.items()
        ],
        MARGINS,
        widths=[None, None, None, None, 34, 30],
    )
