"""The claims on how fast sup L_n grows."""
