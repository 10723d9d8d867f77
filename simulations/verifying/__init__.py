"""`verify`: the presets, and how often our intervals and rules are right."""
