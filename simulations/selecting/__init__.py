"""`select`: the test of a model's size on a user's data."""
