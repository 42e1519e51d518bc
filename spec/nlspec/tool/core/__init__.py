"""What two or more parts of the machinery share: pages, checks, fictions, files and display."""
