"""Errors, files and display: what every other part uses, and what knows nothing of the lessons."""
