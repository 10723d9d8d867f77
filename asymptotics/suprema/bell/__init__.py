"""The paper's bells: a dense grid, the search that polishes it, and the score surface."""
