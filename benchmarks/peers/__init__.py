"""Other programs for the same jobs. One that is not installed gives `ABSENT`."""
