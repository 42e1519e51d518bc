"""Where the specification's files are."""

from pathlib import Path

SPEC = Path(__file__).parents[2]
NOTES = SPEC / "notes"
NOTATION = SPEC / "notation.md"
FICTIONS = SPEC / "fictions"
PUBLISHED = FICTIONS / "published.toml"
FIGURES = SPEC / "lessons" / "figures.toml"
GOLDEN = SPEC / "golden"
LAWS = SPEC / "laws"
PROOF = SPEC / "proof"
CLONE = SPEC.parents[1] if SPEC.parent.name == "spec" else None  # None in an installed package


def shipped_fictions() -> list[Path]:
    return sorted(FICTIONS.glob("[!.]*.toml"))
