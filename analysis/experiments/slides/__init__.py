"""The three experiments in Fukumizu's slides."""
