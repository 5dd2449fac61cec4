#include "config.h"

#include "cuda/ranges.h"

#include <nvtx3/nvToolsExt.h>
#include <pthread.h>

static nvtxDomainHandle_t domain; /* NULL unless a tool is attached. */

static void create_domain(void)
{
    domain = nvtxDomainCreateA("gpuarray");
}

bool ranges_have_tool(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, create_domain);
    return domain != NULL;
}

void ranges_push(const char *name)
{
    nvtxDomainRangePushEx(domain, &(nvtxEventAttributes_t){.version = NVTX_VERSION,
                                                           .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                                           .messageType = NVTX_MESSAGE_TYPE_ASCII,
                                                           .message.ascii = name});
}

void ranges_pop(void)
{
    nvtxDomainRangePop(domain);
}
