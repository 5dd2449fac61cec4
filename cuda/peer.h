/* Copies between two queues, on one GPU or on two. */
#ifndef CUDA_PEER_H
#define CUDA_PEER_H

#include "core/abi/interop.h"
#include "cuda/queue.h"

/* gpi_interop's `copy`. */
gpa_status peer_copy(gpi_place to, gpi_place from, size_t bytes, bool *direct);

#endif
