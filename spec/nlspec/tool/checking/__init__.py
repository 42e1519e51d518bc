"""Running the checks on a target, and saying what came of it."""
