"""The ways to call an implementation: as a module in this process, or as a separate program."""
