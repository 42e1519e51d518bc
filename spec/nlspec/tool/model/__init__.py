"""What an operation, a check and a law are, and when two answers are the same."""
