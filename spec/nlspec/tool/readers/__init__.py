"""From files to records: fictions, pages, printed figures and snapshots."""
