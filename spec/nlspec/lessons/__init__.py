"""What the lessons print and conclude. A study runs both lessons on one fiction, and the tables,
claims and errata are computed from it.
"""
