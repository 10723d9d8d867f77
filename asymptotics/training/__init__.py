"""Second-order training of small networks in kernels, shared by every search."""
