/* What a row of the table cannot say in one expression. These run without the GIL. */
#include "call.h"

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
    /* Without memory the result is empty, which is no generator's state. */
    if ((result->items = malloc(size)))
        result->count = (int)gpa_rng_save(rng, result->items, size);
    return GPA_OK;
}
