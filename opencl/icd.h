/* What the ICD loader finds, and why it found nothing. */
#ifndef OPENCL_ICD_H
#define OPENCL_ICD_H

#include <CL/cl.h>
#include <gpuarray/status.h>

/* Returns how many platforms it stored. */
int icd_platforms(cl_platform_id *platforms, int capacity);

/* Records why there is no device: the loader skips a broken driver without a word. `platforms`
 * names those that did load, or is "". */
void icd_explain_no_device(const char *platforms);

/* Fails in a setuid program whose environment could make the loader or PoCL run other code. */
gpa_status icd_check_environment(void);

#endif
