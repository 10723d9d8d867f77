"""The one `Family` that EM sees: a component is a product of the families of its columns."""
