"""The list of all checks, and putting them to a target."""
