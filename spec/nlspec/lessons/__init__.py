"""What the lessons print and conclude: fiction -> study -> tables -> claims."""
