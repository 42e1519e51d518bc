"""Starts the worker as a script, without importing the rest of nlspec."""

import sys

PACKAGE = "nlspec_worker"

if __name__ == "__main__":
    folder = __file__[: -len("/start.py")]
    if sys.path[0] == folder:
        del sys.path[0]  # Our files must not hide the implementation's.
    sys.modules[PACKAGE] = type(sys)(PACKAGE)
    sys.modules[PACKAGE].__path__ = [folder]
    __import__(f"{PACKAGE}.serving").serving.main()
