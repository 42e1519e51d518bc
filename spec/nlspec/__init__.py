"""An executable specification of two NLP lessons on metrics."""

__version__ = "1.0.0"

DEFAULT_TIMEOUT = 10.0  # seconds that a target has for each request
