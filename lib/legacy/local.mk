# The API of libgpuarray 0.7.
