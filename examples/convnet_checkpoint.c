/* A checkpoint is an .npz file of the network's arrays, and of the epochs and steps done. */
#include "convnet_model.h"

#include <string.h>

bool save_network(const network *net, const char *path)
{
    gpa_auto gpa_context *host = gpa_context_open("cpu");
    gpa_auto gpa_array *progress =
        gpa_from_host(host, GPA_INT64, GPA_SHAPE(2), (int64_t[]){net->epochs, net->steps});
    gpa_array *arrays[ENTRIES + 1] = {progress};
    const char *names[ENTRIES + 1] = {"progress"};

    for (int i = 0; i < net->count; i++) {
        arrays[i + 1] = *net->entries[i].array;
        names[i + 1] = net->entries[i].name;
    }
    return gpa_savez(path, net->count + 1, arrays, names) == GPA_OK ||
           complain("%s", gpa_error_message());
}

/* Replaces `*array` by the member `name`, which must be like it. */
static bool load_like(gpa_npz *archive, const char *path, const char *name, gpa_array **array)
{
    gpa_auto gpa_array *x = gpa_npz_load(gpa_context_of(*array), archive, name);

    if (!x)
        return complain("%s", gpa_error_message());
    if (gpa_dtype_of(x) != gpa_dtype_of(*array) || gpa_ndim(x) != gpa_ndim(*array) ||
        memcmp(gpa_shape(x), gpa_shape(*array), (size_t)gpa_ndim(x) * sizeof(int64_t)) != 0)
        return complain("%s: %s is of another network; are --hidden and the data the same?", path,
                        name);
    return gpa_replace(array, gpa_retain(x));
}

bool load_network(network *net, const char *path)
{
    gpa_auto gpa_context *host = gpa_context_open("cpu");
    gpa_auto gpa_array *progress = gpa_empty(host, GPA_INT64, GPA_SHAPE(2));
    gpa_auto gpa_npz *archive = gpa_npz_open(path);
    int64_t done[2];

    if (!archive)
        return complain("%s", gpa_error_message());
    if (!load_like(archive, path, "progress", &progress))
        return false;
    if (gpa_to_host(progress, done, sizeof done) != GPA_OK || done[0] < 0 || done[1] < 0)
        return complain("%s: its progress is not two counts", path);
    net->epochs = done[0];
    net->steps = done[1];
    for (int i = 0; i < net->count; i++)
        if (!load_like(archive, path, net->entries[i].name, net->entries[i].array))
            return false;
    return true;
}
