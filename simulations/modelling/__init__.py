"""What several models share: base classes, truths, input laws and fixed data. No model is defined here."""
