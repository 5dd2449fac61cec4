/* Choosing the network interface that an id names. */
#include "config.h"

#include "core/error.h"
#include "ops/comm/net.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>

/* The second is NCCL's own setting, which a cluster that needs one is likely to have. */
static const char *const settings[] = {"GPUARRAY_COMM_INTERFACE", "NCCL_SOCKET_IFNAME"};

/* Interfaces that lead to no other machine. */
#define LOCAL_ONLY "lo,docker,virbr"

/* A list has prefixes between commas. A leading '^' inverts it, and then '=' asks for whole names.
 */
static bool is_listed(const char *list, const char *name)
{
    bool inverted = *list == '^';
    bool whole = list[inverted] == '=';

    for (list += inverted + whole; *list;) {
        size_t length = strcspn(list, ",");
        if (length > 0 && strncmp(list, name, length) == 0 && (!whole || !name[length]))
            return !inverted;
        list += length + (list[length] == ',');
    }
    return inverted;
}

/* 0 if it is of no use. A link-local IPv6 address means something else on each machine. */
static int merit_of(const struct ifaddrs *entry)
{
    const gpi_address *address = (const gpi_address *)entry->ifa_addr;

    if (!address || !(entry->ifa_flags & IFF_UP))
        return 0;
    bool v4 = address->any.sa_family == AF_INET;
    if (!v4 &&
        (address->any.sa_family != AF_INET6 || IN6_IS_ADDR_LINKLOCAL(&address->v6.sin6_addr)))
        return 0;
    return 1 + v4 + 2 * !is_listed(LOCAL_ONLY, entry->ifa_name);
}

gpa_status gpi_net_own_address(gpi_address *address)
{
    const char *setting = NULL, *list = NULL;
    struct ifaddrs *all;
    int best = 0;

    for (size_t i = 0; i < sizeof settings / sizeof *settings && !(list && *list); i++)
        list = getenv(setting = settings[i]);
    if (getifaddrs(&all) != 0)
        return gpi_fail(GPA_ERROR_IO, "cannot list the network interfaces");
    for (const struct ifaddrs *entry = all; entry; entry = entry->ifa_next) {
        if (merit_of(entry) <= best || (list && *list && !is_listed(list, entry->ifa_name)))
            continue;
        best = merit_of(entry);
        memcpy(address, entry->ifa_addr,
               entry->ifa_addr->sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6);
    }
    freeifaddrs(all);
    if (best > 0)
        return GPA_OK;
    if (list && *list)
        return gpi_fail(GPA_ERROR_IO, "%s is \"%s\", but no such network interface is up", setting,
                        list);
    return gpi_fail(GPA_ERROR_IO, "no network interface is up");
}
