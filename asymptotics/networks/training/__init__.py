"""Training a tanh network under a penalty, for any number of inputs and outputs."""
