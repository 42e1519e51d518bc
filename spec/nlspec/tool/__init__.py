"""The machinery behind the specification. You need none of it to read the specification.

commands, plugin   the front ends: `nlspec`, and pytest
check              checking an implementation
author             tables, sweeps, editions and lesson templates, for the lessons' author
scoring            a reader's own data
core               what those share

It is private, but for the few import paths that docs/contributing.md lists.
"""
