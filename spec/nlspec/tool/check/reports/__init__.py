"""Reports: one call, one finding, one run, and a class of implementations."""
