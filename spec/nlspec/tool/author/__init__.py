"""Tools for the lessons' author: tables, diffs, sweeps, editions and lesson templates."""
