/* The ICD loader skips a broken driver without a word. This retraces its steps to find the cause.
 */
#ifndef OPENCL_ICD_H
#define OPENCL_ICD_H

#include <gpuarray/status.h>

/* Records why there is no device. `platforms` names those that did load, or is "". */
void icd_explain_no_device(const char *platforms);

/* Fails in a setuid program whose environment could make the loader or PoCL run other code. */
gpa_status icd_check_environment(void);

#endif
