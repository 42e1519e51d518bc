"""The wing that checks an implementation.

Start at runner.py, which all three front ends call. A "variant" is an operation, or one procedure
or system of it. A "fixed" check sends the same requests under any seed.
"""
