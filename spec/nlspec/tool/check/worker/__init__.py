"""The worker, which is the program that serves a Python implementation. Start at serving.py.

It runs under the implementation's own interpreter, which may be old and may not have nlspec. So
this folder uses only Python 3.8 and the standard library. A check starts it dozens of times, so
modules that are seldom needed are imported late.
"""
