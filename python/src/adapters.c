/* What a row of the table cannot say in one expression. These run without the GIL. */
#include "call.h"

void *gpy_make_room(gpy_slot *slot, int64_t count, size_t size)
{
    slot->count = count > 0 && count <= INT_MAX ? (int)count : 0;
    slot->items = count <= INT_MAX ? calloc((size_t)slot->count + 1, size) : NULL;
    slot->starved = !slot->items;
    return slot->items;
}

const gpa_parameter *gpy_parameters(const gpy_slot *lists, gpa_parameter *room)
{
    int count = lists[0].count;
    const char *const *names = lists[0].items;
    const int64_t *dtypes = lists[1].items, *kinds = lists[2].items;

    if (count > GPA_MAX_PARAMETERS || lists[1].count != count || lists[2].count != count)
        return NULL;
    for (int i = 0; i < count; i++)
        room[i] = (gpa_parameter){names[i], (gpa_dtype)dtypes[i], (gpa_parameter_kind)kinds[i]};
    return room;
}

gpa_status gpy_cache_path(gpy_slot *result)
{
    char *path = NULL;
    gpa_status status = gpa_cache_path(&path);

    result->text = result->items = path;
    return status;
}

gpa_status gpy_rng_save(const gpa_rng *rng, gpy_slot *result)
{
    size_t size = gpa_rng_save(rng, NULL, 0);

    if (size == 0)
        return gpa_error_status();
    if (!gpy_make_room(result, (int64_t)size, 1))
        return GPA_ERROR_MEMORY;
    gpa_rng_save(rng, result->items, size);
    return GPA_OK;
}

gpa_status gpy_profile_label(const gpa_profile *profile, int64_t index, gpy_slot *results)
{
    const gpa_profile_row *row = gpa_profile_at(profile, (int)index);

    if (!row)
        return gpa_error_status();
    results[0].text = row->name;
    results[1].text = row->device;
    results[2].integer = row->kind;
    return GPA_OK;
}

gpa_status gpy_profile_totals(const gpa_profile *profile, int64_t index, gpy_slot *results)
{
    const gpa_profile_row *row = gpa_profile_at(profile, (int)index);

    if (!row)
        return gpa_error_status();
    results[0].integer = row->calls;
    results[1].integer = (int64_t)row->bytes;
    results[2].real = row->seconds;
    results[3].real = row->shortest;
    results[4].real = row->longest;
    return GPA_OK;
}

gpa_status gpy_profile_table(const gpa_profile *profile, gpy_slot *result)
{
    result->text = result->items = gpa_profile_table(profile);
    return result->text ? GPA_OK : gpa_error_status();
}
