import gc
import os
import signal

# Each full collection goes through all that pandas, numba and matplotlib have loaded.
gc.set_threshold(100_000, 10, 100)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, here and in every process that is started
# A run in the background ignores Ctrl-C, as would its children, and the tests that send one would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)
