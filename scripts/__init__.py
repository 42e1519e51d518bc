"""What measures the project, and writes the manual's tables. Run each with `python -m`."""
