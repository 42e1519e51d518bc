import gc

gc.set_threshold(100_000)  # as for the command: the checks make many small lists, and few cycles

# This one adds --impl and the like. So it is no entry point, which would add them to every pytest.
pytest_plugins = ["nlspec.tool.plugin", "pytester"]


def pytest_collection_finish():
    gc.freeze()  # What exists by now stays, so the collector need not look at it again.
