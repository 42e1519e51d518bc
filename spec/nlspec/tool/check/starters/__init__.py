"""Writing the files of `nlspec init`, which never overwrites anything."""

import os
from pathlib import Path

from nlspec.tool.core.display import plain
from nlspec.tool.core.errors import UserError
from nlspec.tool.core.folders import FICTIONS
from nlspec.tool.core.shells import as_argument, command_text, quoted
from nlspec.tool.core.writing import make_folder, write

USUAL_NAMES = {"python": "impl.py", "javascript": "impl.js", "fiction": "fiction.toml"}
NOT_COMMONJS = (".mjs", ".json", ".node")  # Node.js runs a file with any other suffix as CommonJS


def write_starter(what: str, path: Path | None, only: list[str]) -> None:
    """Write a fiction, or the stubs of the operations that `only` selects."""
    path = path or Path(USUAL_NAMES[what])
    file = as_argument(str(path))
    if what == "fiction":
        text = (FICTIONS / "helpdesk.toml").read_text("utf-8")
        write_new(path, {path: text}, [["tables", "--fiction", file]])
        return
    from .stubs import stubs  # this reads all the rules, which a fiction does not need

    if what == "python":
        can_run, command = path.suffix == ".py", ["check", file]
    else:
        can_run = path.suffix not in NOT_COMMONJS
        command = ["check", "--cmd", command_text(["node", file])]
    if not can_run:
        raise UserError(f"{path} would not run. Give it the same suffix as {USUAL_NAMES[what]}.")
    write_new(path, {path: stubs(what, only)}, [command + [f"--only={name}" for name in only]])


def write_new(place: Path, files: dict[Path, str], next_commands: list[list[str]]) -> None:
    """Write one file, or several into a folder, and print the commands to run next."""
    for path in files:
        if os.path.lexists(path):
            raise UserError(f"{path} already exists. Move it away, or give another name.")
    if place not in files:
        make_folder(place)
    for path, text in files.items():
        write(path, text, None)
    lines = [plain(quoted(["nlspec", *command])) for command in next_commands]
    print(f"Wrote {plain(str(place))}. Next:", *lines, sep=" " if len(lines) == 1 else "\n  ")
