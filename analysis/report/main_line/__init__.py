"""The main line of `verify`'s report: a short paper. Its sections on δ are in `analysis.delta`."""
