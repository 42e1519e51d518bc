"""The floor of a check: `python replay.py FOLDER COMMAND...` only sends its requests.

Each file in the folder has the requests that one process of a program was sent. For each file, this
starts the command, and writes a line and reads a line until the file is done. It keeps all cores
busy, and neither makes requests nor looks at replies.
"""

import os
import subprocess
import sys
from multiprocessing import Pool
from pathlib import Path


def replay(path):
    pipe = subprocess.PIPE
    with subprocess.Popen(sys.argv[2:], stdin=pipe, stdout=pipe) as child, path.open("rb") as lines:
        for line in lines:
            child.stdin.write(line)
            child.stdin.flush()
            assert child.stdout.readline()


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).iterdir(), key=lambda path: -path.stat().st_size)
    with Pool(len(os.sched_getaffinity(0))) as pool:
        pool.map(replay, files, chunksize=1)
