/* The 0.7 API: its ABI, as 1000 * major + minor. */
#ifndef GPUARRAY_ABI_VERSION
#define GPUARRAY_ABI_VERSION 3000
#endif
