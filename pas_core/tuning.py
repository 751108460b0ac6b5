"""Process-wide settings. Only entry points apply them, because importing a library must not change its process."""

import gc
import os

# Commands, jobs and requests allocate many small objects and few cycles. With the default threshold, garbage collection
# takes a fifth of their time.
GC_THRESHOLD = 50_000

# oneDNN and torch each cache the last 1,024 matrix kernels. Our batches vary in shape, so those would take 1 GB.
KERNEL_CACHE_CAPACITY = 128
KERNEL_CACHE_VARIABLES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")


def tune_process() -> None:
    """Raise the garbage collector's threshold, and limit the kernel caches unless the environment already does.

    Call it before a model is run, because the caches read their capacity once.
    """
    gc.set_threshold(GC_THRESHOLD)
    for name in KERNEL_CACHE_VARIABLES:
        os.environ.setdefault(name, str(KERNEL_CACHE_CAPACITY))
