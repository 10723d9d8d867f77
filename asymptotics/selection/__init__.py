"""Bootstrap tests of a model's size: what is fitted and drawn. `simulations.select` runs them."""
