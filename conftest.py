import gc

gc.set_threshold(100_000)  # as for the command: the checks make many small lists, and few cycles

# Here and not as an entry point, so that installing nlspec changes nobody else's pytest.
pytest_plugins = ["nlspec.tool.plugin", "pytester"]
