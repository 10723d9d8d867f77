"""From a study to its rows: what is missing, what it will cost, computing it and checking it."""
