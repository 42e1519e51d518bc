"""Reading the inputs of `nlspec score`, by the fixed rules that docs/scoring.md lists.

Each format becomes a `Table`. The tables are paired, and one field of each is chosen and checked.
An input that breaks a rule is rejected, with its line and a fix.
"""
