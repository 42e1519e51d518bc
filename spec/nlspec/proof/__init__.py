"""What `pytest` proves of the reference alone: printed numbers, snapshots, claims and errata."""
