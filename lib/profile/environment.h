/* The profile that $GPUARRAY_PROFILE asks for. */
#ifndef GPI_PROFILE_ENVIRONMENT_H
#define GPI_PROFILE_ENVIRONMENT_H

#include <gpuarray/base.h>

/* Follows the opening of each context. The first starts the profile, which is written at exit. */
void gpi_profile_from_environment(const gpa_context *context);

#endif
