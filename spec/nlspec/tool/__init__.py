"""The machinery behind the specification.

All of it is private, and may change in any release. What is public is `nlref`, `nlspec.testing` and
`nlspec.scoring`. docs/contributing.md has the plan.
"""
