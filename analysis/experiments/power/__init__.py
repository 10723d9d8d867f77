"""The power of the test that rejects above the simulated critical value."""
