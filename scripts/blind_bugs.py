"""`python -m scripts.blind_bugs BATCH [FOLDER]` checks a batch, and prints the verdicts.

With a folder, each report is saved there under its entry's number, for a reader who has no code.
"""

import sys
import tempfile
from pathlib import Path

from nlspec.tool.core.parallel import cores, in_parallel
from tests.blind_bugs import batch
from tests.blind_bugs.checking import source_of
from tests.helpers import check, save

submissions, folders = batch(sys.argv[1]), sys.argv[2:]


def checked(index):
    entry = submissions[index]
    with tempfile.TemporaryDirectory() as name:
        save(Path(name) / "impl.py", source_of(entry))
        done = check(Path(name), "impl.py", "--only", entry.only, "--workers=1")
    return done.report, done.stdout


rejected = 0
outcomes = in_parallel(checked, range(len(submissions)), cores())
for number, (entry, (report, text)) in enumerate(zip(submissions, outcomes, strict=True), 1):
    print(f"{number:2} {report['verdict']:9} {entry.name}: {entry.idea}", flush=True)
    rejected += report["verdict"] == "fails"
    for folder in folders:
        save(Path(folder) / f"{number:02}.txt", text)
print(f"{rejected} of {len(submissions)} rejected")
