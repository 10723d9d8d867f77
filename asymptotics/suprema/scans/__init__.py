"""What the exact scans for an interval and for steps share."""
