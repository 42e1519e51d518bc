"""`python -m scripts.strangers BATCH [FOLDER]` puts a batch to `nlspec check`, and prints verdicts.

With a folder, each report is saved there under its entry's number, for a reader who has no code.
"""

import sys
import tempfile
from pathlib import Path

from nlspec.tool.core.pool import cores, in_parallel
from tests.helpers import check, save
from tests.strangers import entries, source_of

batch, *folders = sys.argv[1:]


def checked(index):
    entry = entries(batch)[index]
    with tempfile.TemporaryDirectory() as name:
        save(Path(name) / "impl.py", source_of(batch, entry["name"]))
        done = check(Path(name), "impl.py", "--only", ",".join(entry["make"]()), "--workers=1")
    return done.report, done.stdout


rejected = 0
outcomes = in_parallel(checked, range(len(entries(batch))), cores())
for number, (entry, (report, text)) in enumerate(zip(entries(batch), outcomes, strict=True), 1):
    print(f"{number:2} {report['verdict']:9} {entry['name']}: {entry['idea']}", flush=True)
    rejected += report["verdict"] == "fails"
    for folder in folders:
        save(Path(folder) / f"{number:02}.txt", text)
print(f"{rejected} of {len(entries(batch))} rejected")
