/* Libraries to load ahead of a module. The caller holds the modules' lock. */
#ifndef GPI_CORE_PRELOAD_H
#define GPI_CORE_PRELOAD_H

#include "core/module.h"

gpa_status gpi_preload_add(gpi_module_id id, const char *path);

/* Loads the module's libraries, in the order in which they were added. */
gpa_status gpi_preload_run(gpi_module_id id);

#endif
