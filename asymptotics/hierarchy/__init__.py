"""Critical lines of hierarchical models, and the directions in which a component splits."""
