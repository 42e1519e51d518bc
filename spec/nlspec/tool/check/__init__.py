"""Checking an implementation. pytest runs the checks, and `checker.py` performs each one.

A "variant" is an operation, or one procedure or system of it, such as `summarize copy`.
"""
