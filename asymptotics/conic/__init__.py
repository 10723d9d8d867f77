"""Locally conic models: coordinates around a truth, unit tangents, and the process that they carry."""
