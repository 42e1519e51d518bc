"""What every other part shares: the operations, checks, comparison, and safe input and output."""
