/* Opening contexts, and what they say of themselves. */
#include "support.h"

#include <strings.h>

static gpucontext *opened(gpucontext *like, gpucontext_props *props)
{
    gpucontext *ctx = NULL;
    CHECK_DONE(gpucontext_init(&ctx, device_of(like)->backend, props));
    return kept_context(ctx);
}

/* A property of `size_t`. */
static size_t size_of(gpucontext *ctx, int property)
{
    size_t value = SIZE_MAX;
    CHECK_DONE(gpucontext_property(ctx, property, &value));
    return value;
}

OLD_TEST(devices_are_counted_by_platform)
{
    const char *backend = device_of(ctx)->backend;
    unsigned platforms = 0, devices = 0, total = 0, listed = 0;

    CHECK_CODE(gpu_get_platform_count("metal", &platforms), GA_INVALID_ERROR, "not metal");
    if (is_on(ctx, "cpu"))
        return;
    CHECK_DONE(gpu_get_platform_count(backend, &platforms));
    for (unsigned platform = 0; platform < platforms; platform++, total += devices)
        CHECK_DONE(gpu_get_device_count(backend, platform, &devices));
    for (int i = 0; gpa_device_at(i); i++)
        listed += strcmp(gpa_device_at(i)->backend, backend) == 0;
    CHECK_INT(total, listed);
    CHECK_CODE(gpu_get_device_count(backend, platforms, &devices), GA_VALUE_ERROR, "no platform");
}

OLD_TEST(a_context_opens_on_the_device_chosen_or_on_any)
{
    if (!needs_compiler(ctx))
        return;
    gpucontext_props *props = props_for(ctx);
    CHECK_DONE(gpucontext_props_sched(props, GA_CTX_SCHED_MULTI));
    CHECK_DONE(gpucontext_props_set_single_stream(props));
    gpucontext *chosen = opened(ctx, props), *any = opened(ctx, NULL);

    CHECK(chosen != ctx && device_of(chosen) == device_of(ctx));
    CHECK(any && is_on(any, device_of(ctx)->backend));
    CHECK_HOLDS(VALUES(chosen, GA_INT, 4, 5), 4, 5);
}

OLD_TEST(a_context_that_cannot_open_says_why)
{
    gpucontext_props *props = NULL;
    gpucontext *none = NULL;

    CHECK_DONE(gpucontext_props_new(&props));
    CHECK_CODE(gpucontext_props_sched(props, 3), GA_INVALID_ERROR, "no mode 3");
    CHECK_CODE(gpucontext_props_alloc_cache(props, 2, 1), GA_VALUE_ERROR, "over the limit");
    gpucontext_props_del(props);
    CHECK_CODE(gpucontext_init(&none, "metal", props_for(ctx)), GA_INVALID_ERROR, "cuda or opencl");
    if (is_on(ctx, "cpu"))
        return;
    props = props_for(ctx);
    CHECK_DONE(gpucontext_props_cuda_dev(props, 99));
    CHECK_CODE(gpucontext_init(&none, device_of(ctx)->backend, props), GA_NODEV_ERROR, "99");
    CHECK(!none);
}

OLD_TEST(settings_limit_memory_or_stop_its_reuse)
{
    int err = GA_NO_ERROR;

    if (!needs_compiler(ctx))
        return;
    unsetenv("GPUARRAY_POOL");
    gpucontext_props *small = props_for(ctx), *none = props_for(ctx);
    CHECK_DONE(gpucontext_props_alloc_cache(small, 1 << 10, 1 << 20));
    CHECK_DONE(gpucontext_props_alloc_cache(none, 0, 0));
    gpucontext *limited = opened(ctx, small), *thrifty = opened(ctx, none);

    CHECK(!gpudata_alloc(limited, 2 << 20, NULL, 0, &err) && err == GA_MEMORY_ERROR);
    gpudata_release(gpudata_alloc(limited, 4096, NULL, 0, NULL));
    gpudata_release(gpudata_alloc(thrifty, 2 << 20, NULL, 0, NULL));
    CHECK_INT(gpa_context_stat(gpucontext_to_gpa(limited), GPA_STAT_BYTES_CACHED), 4096);
    CHECK_INT(gpa_context_stat(gpucontext_to_gpa(thrifty), GPA_STAT_BYTES_CACHED), 0);
    CHECK(strstr(gpucontext_error(limited, err), "limit") &&
          !strstr(gpucontext_error(thrifty, err), "limit"));
}

OLD_TEST(a_setting_chooses_the_kernel_cache)
{
    char given[] = "kernels-here", *path = NULL;

    if (!needs_compiler(ctx))
        return;
    gpucontext_props *props = props_for(ctx);
    CHECK_DONE(gpucontext_props_kernel_cache(props, given));
    given[0] = 'X';
    opened(ctx, props);
    CHECK_OK(gpa_cache_path(&path));
    CHECK_STRING(path, "kernels-here");
    CHECK_OK(gpa_cache_set_path(NULL));
    free(path);
}

OLD_TEST(properties_describe_the_device)
{
    const gpa_device_info *device = device_of(ctx);
    unsigned units[2] = {0, 7};
    int half[2] = {-1, 7};
    char name[256], id[16];

    if (!needs_compiler(ctx))
        return;
    CHECK_DONE(gpucontext_property(ctx, GA_CTX_PROP_DEVNAME, name));
    CHECK_STRING(name, device->product);
    CHECK_DONE(gpucontext_property(ctx, GA_CTX_PROP_NUMPROCS, units));
    CHECK_DONE(gpucontext_property(ctx, GA_CTX_PROP_NATIVE_FLOAT16, half));
    CHECK(units[0] == (unsigned)device->compute_units && units[1] == 7 && half[0] == 0 &&
          half[1] == 7);
    if (!device->pci_id)
        CHECK_CODE(gpucontext_property(ctx, GA_CTX_PROP_UNIQUE_ID, id), GA_DEVSUP_ERROR, "PCI");
    else if (CHECK_DONE(gpucontext_property(ctx, GA_CTX_PROP_UNIQUE_ID, id)))
        CHECK(strcasecmp(id, device->pci_id) == 0);

    CHECK(size_of(ctx, GA_CTX_PROP_TOTAL_GMEM) == device->memory);
    CHECK(size_of(ctx, GA_CTX_PROP_FREE_GMEM) - 1 < device->memory);
    CHECK(size_of(ctx, GA_CTX_PROP_LARGEST_MEMBLOCK) - 1 < device->memory);
    CHECK(size_of(ctx, GA_CTX_PROP_LMEMSIZE) >= 16 << 10);
    for (int dim = 0; dim < 3; dim++) {
        CHECK(size_of(ctx, GA_CTX_PROP_MAXGSIZE0 + dim) >= 65535);
        CHECK(size_of(ctx, GA_CTX_PROP_MAXLSIZE0 + dim) - 64 < 65535 - 64);
    }
    CHECK_CODE(gpucontext_property(ctx, 2, name), GA_INVALID_ERROR, "no property 2");
    CHECK_CODE(gpucontext_property(ctx, GA_BUFFER_PROP_SIZE, name), GA_VALUE_ERROR, "514");
}

OLD_TEST(the_binary_id_ends_in_cudas_capability)
{
    const char *id = "";

    CHECK_DONE(gpucontext_property(ctx, GA_CTX_PROP_BIN_ID, &id));
    if (is_on(ctx, "cuda"))
        CHECK_THAT(strncmp(id, "compute_", 8) == 0 && strtol(id + 8, NULL, 10) >= 50, "%s", id);
    else
        CHECK(strstr(id, device_of(ctx)->product));
}

OLD_TEST(the_error_buffer_is_one_block_of_zeros_that_holds_its_context)
{
    gpudata *first = NULL, *second = NULL;
    GpuArray *a = slot();

    CHECK_DONE(gpucontext_property(ctx, GA_CTX_PROP_ERRBUF, &first));
    CHECK_DONE(gpudata_property(first, GA_CTX_PROP_ERRBUF, &second));
    CHECK(first == second);
    CHECK_DONE(GpuArray_fromdata(a, first, 0, GA_LONG, 0, NULL, NULL, 1));
    CHECK_HOLDS(a, 0);
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(devices_are_counted_by_platform),
        TEST(a_context_opens_on_the_device_chosen_or_on_any),
        TEST(a_context_that_cannot_open_says_why),
        TEST(settings_limit_memory_or_stop_its_reuse),
        TEST(a_setting_chooses_the_kernel_cache),
        TEST(properties_describe_the_device),
        TEST(the_binary_id_ends_in_cudas_capability),
        TEST(the_error_buffer_is_one_block_of_zeros_that_holds_its_context),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
