"""The machinery behind the specification. You do not need it to read the specification.

commands   the `nlspec` command
plugin     the pytest plugin, which runs every check
check      checking an implementation
explain    the step-by-step calculations
author     tables, diffs, sweeps and lesson templates, for the lessons' author
scoring    scoring a reader's own data
core       what two or more of those share

All of it is private, except that `-p nlspec.tool.plugin` loads the plugin.
"""
