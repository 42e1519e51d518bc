"""The reports of a check: for a terminal, as JSON and JUnit XML, and for a class."""
