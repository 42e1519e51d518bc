"""What `pytest` proves of the reference alone: published figures, snapshots, claims and errata."""
