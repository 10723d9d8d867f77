"""The claims on tangents, conic coordinates and the conic penalty."""
