"""Small tail probabilities of sup L_n, by importance sampling of whole samples."""
