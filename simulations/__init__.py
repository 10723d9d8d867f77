"""The things one runs: models, studies, the runner and the command line."""
