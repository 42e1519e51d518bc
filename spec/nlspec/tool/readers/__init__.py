"""The pages NL56.md to NL72.md, and how they are read into rules and cases."""
