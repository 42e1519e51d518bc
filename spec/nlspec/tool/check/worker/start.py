"""Serves a Python target over the protocol: `python start.py TARGET [notebook|lesson|output]`."""

import sys

PACKAGE = "nlspec_host"  # this folder, under a name that needs nothing around it

if __name__ == "__main__":
    folder = __file__.rpartition("start.py")[0][:-1]
    if sys.path[0] == folder:
        del sys.path[0]  # the harness's own files must not stand in for the target's
    sys.modules[PACKAGE] = type(sys)(PACKAGE)
    sys.modules[PACKAGE].__path__ = [folder]
    __import__(f"{PACKAGE}.serving").serving.main(*sys.argv[1:])
