"""Ways to look into a fiction: one note traced, two fictions compared, many seeds, pictures."""
