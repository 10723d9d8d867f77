"""Far samples for step functions of up to four jumps.

One cut is not local, and has a lattice of its own. With more, a fit spends its cuts on clumps, which are a
few adjacent runs, and on spare cuts. What lies within 1/128 of the sample from a clump or an end is drawn
for it alone. The rest is a random walk on a grid, which all clumps share.
"""
