"""The fictions that the spec runs on (every .toml file here), and how such a file is read."""

from pathlib import Path

FOLDER = Path(__file__).parents[2] / "fictions"
PUBLISHED = FOLDER / "published.toml"


def shipped() -> list[Path]:
    return sorted(FOLDER.glob("[!.]*.toml"))
