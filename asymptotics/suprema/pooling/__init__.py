"""Polishing networks of one input on a pooled sample, at a cost that does not grow with n."""
