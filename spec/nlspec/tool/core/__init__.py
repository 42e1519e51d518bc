"""What all three wings stand on: operations, pages, fictions, documents, files and display."""
