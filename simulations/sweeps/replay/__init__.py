"""One stored replicate, rebuilt from its random stream."""
