"""A network with one hidden layer: its kinds of unit, its noise, its passes and its optimisers."""
