"""The program that serves a Python implementation. Start reading at serving.py.

It runs under the implementation's own interpreter, which may be old and may lack nlspec. So this
folder keeps to Python 3.8, and imports only the standard library and itself. It is started dozens
of times in a check, so modules that are seldom needed are imported late.
"""
