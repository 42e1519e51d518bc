"""Implementations under test, and how a request reaches one."""
