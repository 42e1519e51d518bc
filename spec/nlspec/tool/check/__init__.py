"""Checking a target: one record of options, and one runner, which all three front ends call."""
