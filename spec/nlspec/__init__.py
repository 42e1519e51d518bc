"""An executable specification of two NLP lessons on metrics."""
