"""The sections that serve any run. A topic's own section lies with the topic.

Each file has a `POSITION` and `sections(run)`, which yields nothing when the run has nothing for it.
"""
