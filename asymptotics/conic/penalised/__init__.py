"""The supremum under the penalty of the paper's eq. 24."""
