"""An executable specification of two NLP lessons on metrics.

PYTEST_DONT_REWRITE, or pytest would warn whenever this package is imported before its plugin is.
"""

__version__ = "1.0.0"

DEFAULT_TIMEOUT = 10.0  # seconds that an implementation has for each request
WRITE_KNOWN = "--nlspec-write-known"  # the one flag that we add to everybody's pytest
