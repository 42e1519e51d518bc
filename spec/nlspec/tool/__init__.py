"""The machinery that runs the specification, with a folder for each job."""
