"""Far samples: their agreement with direct ones, what a finer search would add, and the δ that they give."""
