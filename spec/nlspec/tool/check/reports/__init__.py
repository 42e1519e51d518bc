"""What is printed or written: reports of a check, the lessons' tables and the proof."""
