import os

# Every core already runs a worker, and idle BLAS threads would spin beside them.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
