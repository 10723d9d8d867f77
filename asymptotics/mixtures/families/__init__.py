"""The families of mixtures. Each supplies the interface of `mixtures.family`."""
