# Here and not as an entry point, so that installing nlspec changes nobody else's pytest.
pytest_plugins = ["nlspec.tool.plugin"]
