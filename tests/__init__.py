import os

# Each core already has a test process, and BLAS threads that wait for a busy core spin for far longer than they work.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
