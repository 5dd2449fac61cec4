/* NVTX ranges, which name our work in NVIDIA's tools: the parts of gpi_interop of the same names.
 */
#ifndef CUDA_RANGES_H
#define CUDA_RANGES_H

#include <stdbool.h>

bool ranges_have_tool(void);
void ranges_push(const char *name);
void ranges_pop(void);

#endif
