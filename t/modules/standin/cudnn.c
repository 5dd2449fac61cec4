/* The stand-in cuDNN. Its descriptors only keep their attributes, and its engines differ only in
 * their notes and workspaces: each is a plain loop over float32 elements. */
#include "t/modules/standin/standin.h"

#pragma GCC visibility push(default)
#include <cudnn.h>
#pragma GCC visibility pop

#include <stdio.h>
#include <string.h>

struct cudnnContext {
    cudaStream_t stream;
};

enum {
    MAX_ATTRIBUTES = 8,
    MAX_VALUES = 5
};

typedef struct attribute {
    cudnnBackendAttributeName_t name;
    int64_t count;
    union {
        int64_t integers[MAX_VALUES];
        void *pointers[MAX_VALUES];
        cudnnDataType_t data_type;
        cudnnBackendHeurMode_t mode;
    };
} attribute;

typedef struct descriptor {
    cudnnBackendDescriptorType_t type;
    attribute attributes[MAX_ATTRIBUTES];
    int count;
    bool finalized;
    int64_t engine; /* These two are for an engine and a configuration. */
    struct descriptor *operation;
} descriptor;

/* In the order of suggestion. The last is the fallback. t/conv/plans.c knows them. */
static const struct engine {
    cudnnBackendNumericalNote_t note;
    int64_t workspace;
} engines[] = {
    {CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS, 0}, {CUDNN_NUMERICAL_NOTE_TENSOR_CORE, 0},
    {CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC, 0},    {CUDNN_NUMERICAL_NOTE_FFT, 1 << 20},
    {CUDNN_NUMERICAL_NOTE_WINOGRAD, 1 << 10},
};

#define FALLBACK 4

size_t cudnnGetVersion(void)
{
    return CUDNN_VERSION + 100 * setting("STANDIN_CUDNN_AHEAD", 0);
}

size_t cudnnGetCudartVersion(void)
{
    return setting("STANDIN_CUDNN_CUDA", CUDA_VERSION);
}

cudnnStatus_t cudnnGetProperty(libraryPropertyType type, int *value)
{
    int version = (int)cudnnGetVersion();
    *value = type == MAJOR_VERSION   ? version / 10000
             : type == MINOR_VERSION ? version / 100 % 100
                                     : version % 100;
    return CUDNN_STATUS_SUCCESS;
}

const char *cudnnGetErrorString(cudnnStatus_t status)
{
    return status == CUDNN_STATUS_SUCCESS ? "CUDNN_STATUS_SUCCESS" : "CUDNN_STATUS_STANDIN";
}

void cudnnGetLastErrorString(char *message, size_t size)
{
    snprintf(message, size, "the stand-in refuses");
}

cudnnStatus_t cudnnCreate(cudnnHandle_t *handle)
{
    *handle = setting("STANDIN_CUDNN_STARTS", 1) ? calloc(1, sizeof **handle) : NULL;
    return *handle ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_INITIALIZED;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle)
{
    free(handle);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream)
{
    handle->stream = stream;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t type,
                                           cudnnBackendDescriptor_t *made)
{
    descriptor *d = calloc(1, sizeof *d);

    if (!d)
        return CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED;
    d->type = type;
    *made = d;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t d)
{
    free(d);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t target,
                                       cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t type, int64_t count,
                                       const void *values)
{
    descriptor *d = target;
    bool narrow = type == CUDNN_TYPE_DATA_TYPE || type == CUDNN_TYPE_CONVOLUTION_MODE ||
                  type == CUDNN_TYPE_HEUR_MODE || type == CUDNN_TYPE_FLOAT;

    if (d->finalized || d->count == MAX_ATTRIBUTES || count > MAX_VALUES)
        return CUDNN_STATUS_BAD_PARAM;
    d->attributes[d->count] = (attribute){.name = name, .count = count};
    memcpy(d->attributes[d->count++].integers, values, (size_t)count * (narrow ? 4 : 8));
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t d)
{
    CUcontext current = NULL;

    cuCtxGetCurrent(&current);
    ((descriptor *)d)->finalized = true;
    return current ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_INITIALIZED;
}

static const attribute *find(const descriptor *d, cudnnBackendAttributeName_t name)
{
    const attribute *a = d->attributes;

    while (a->name != name)
        a++;
    return a;
}

#define PART(d, name) ((descriptor *)find(d, CUDNN_ATTR_##name)->pointers[0])
#define INTEGERS(d, name) find(d, CUDNN_ATTR_##name)->integers

static int64_t suggest(const descriptor *d, int64_t room, descriptor **configurations)
{
    bool fallback = find(d, CUDNN_ATTR_ENGINEHEUR_MODE)->mode == CUDNN_HEUR_MODE_FALLBACK;
    int64_t count = setting("STANDIN_CUDNN_DECLINES", 0) ? 0 : fallback ? 1 : FALLBACK;

    for (int i = 0; i < count && i < room; i++) {
        configurations[i]->engine = fallback ? FALLBACK : i;
        configurations[i]->operation =
            PART(PART(d, ENGINEHEUR_OPERATION_GRAPH), OPERATIONGRAPH_OPS);
    }
    return count;
}

cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t const source,
                                       cudnnBackendAttributeName_t name,
                                       cudnnBackendAttributeType_t type, int64_t room,
                                       int64_t *count, void *values)
{
    const descriptor *d = source;

    *count = 1;
    if (name == CUDNN_ATTR_ENGINEHEUR_RESULTS)
        *count = suggest(d, room, values);
    else if (name == CUDNN_ATTR_ENGINECFG_ENGINE)
        (*(descriptor **)values)->engine = d->engine;
    else if (name == CUDNN_ATTR_ENGINE_GLOBAL_INDEX)
        *(int64_t *)values = d->engine;
    else if (name == CUDNN_ATTR_ENGINE_NUMERICAL_NOTE && type == CUDNN_TYPE_NUMERICAL_NOTE)
        *(cudnnBackendNumericalNote_t *)values = engines[d->engine].note;
    else if (name == CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE)
        *(int64_t *)values = engines[PART(d, EXECUTION_PLAN_ENGINE_CONFIG)->engine].workspace;
    else
        return CUDNN_STATUS_BAD_PARAM;
    return CUDNN_STATUS_SUCCESS;
}

typedef struct tensor {
    const int64_t *shape, *strides;
    int64_t size;
    float *elements;
} tensor;

static tensor tensor_of(const descriptor *d, const descriptor *pack)
{
    tensor t = {INTEGERS(d, TENSOR_DIMENSIONS), INTEGERS(d, TENSOR_STRIDES), 1, NULL};

    for (int axis = 0; axis < find(d, CUDNN_ATTR_TENSOR_DIMENSIONS)->count; axis++)
        t.size *= t.shape[axis];
    for (int i = 0; i < 3; i++)
        if (INTEGERS(pack, VARIANT_PACK_UNIQUE_IDS)[i] == *INTEGERS(d, TENSOR_UNIQUE_ID))
            t.elements = find(pack, CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS)->pointers[i];
    return t;
}

/* Adds to the result the term in which element `place` of y meets element `tap` of its filter. */
static void add_term(const tensor t[3], const descriptor *window, int result, int64_t place,
                     int64_t tap)
{
    float *at[3] = {t[0].elements, t[1].elements, t[2].elements};

    for (int64_t i = *INTEGERS(window, CONVOLUTION_SPATIAL_DIMS) - 1, a = i + 2; i >= 0; i--, a--) {
        int64_t j = place % t[2].shape[a], k = tap % t[1].shape[a];
        int64_t met = j * INTEGERS(window, CONVOLUTION_FILTER_STRIDES)[i] +
                      k * INTEGERS(window, CONVOLUTION_DILATIONS)[i] -
                      INTEGERS(window, CONVOLUTION_PRE_PADDINGS)[i];
        if (met < 0 || met >= t[0].shape[a])
            return;
        at[0] += met * t[0].strides[a];
        at[1] += k * t[1].strides[a];
        at[2] += j * t[2].strides[a];
        place /= t[2].shape[a];
        tap /= t[1].shape[a];
    }
    int64_t image = place / t[2].shape[1], filter = place % t[2].shape[1];
    int64_t group = filter / (t[1].shape[0] / (t[0].shape[1] / t[1].shape[1]));
    at[0] += image * t[0].strides[0] + (group * t[1].shape[1] + tap) * t[0].strides[1];
    at[1] += filter * t[1].strides[0] + tap * t[1].strides[1];
    at[2] += image * t[2].strides[0] + filter * t[2].strides[1];
    *at[result] += *at[(result + 1) % 3] * *at[(result + 2) % 3];
}

/* x, w, y and the window, for the pass that computes each of the first three. */
#define NAME(pass, part) CUDNN_ATTR_OPERATION_CONVOLUTION_##pass##_##part
static const cudnnBackendAttributeName_t names[3][4] = {
    {NAME(BWD_DATA, DX), NAME(BWD_DATA, W), NAME(BWD_DATA, DY), NAME(BWD_DATA, CONV_DESC)},
    {NAME(BWD_FILTER, X), NAME(BWD_FILTER, DW), NAME(BWD_FILTER, DY), NAME(BWD_FILTER, CONV_DESC)},
    {NAME(FORWARD, X), NAME(FORWARD, W), NAME(FORWARD, Y), NAME(FORWARD, CONV_DESC)},
};

cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t plan,
                                  cudnnBackendDescriptor_t pack)
{
    const descriptor *configuration = PART(plan, EXECUTION_PLAN_ENGINE_CONFIG);
    const descriptor *operation = configuration->operation;
    int result =
        operation->type == CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR
            ? 2
            : operation->type == CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR;
    size_t work_bytes = (size_t)engines[configuration->engine].workspace;
    tensor t[3];

    if (!handle->stream || cuStreamSynchronize(handle->stream) != CUDA_SUCCESS)
        return CUDNN_STATUS_BAD_PARAM;
    for (int i = 0; i < 3; i++) {
        const descriptor *d = find(operation, names[result][i])->pointers[0];
        t[i] = tensor_of(d, pack);
        if (!t[i].elements || (intptr_t)t[i].elements % *INTEGERS(d, TENSOR_BYTE_ALIGNMENT))
            return CUDNN_STATUS_BAD_PARAM_MISALIGNED_POINTER;
        if (find(d, CUDNN_ATTR_TENSOR_DATA_TYPE)->data_type != CUDNN_DATA_FLOAT)
            return CUDNN_STATUS_NOT_SUPPORTED_DATA_TYPE;
    }
    if (work_bytes > 0)
        memset(PART(pack, VARIANT_PACK_WORKSPACE), -1, work_bytes);
    memset(t[result].elements, 0, (size_t)t[result].size * sizeof(float));
    for (int64_t place = 0; place < t[2].size; place++)
        for (int64_t tap = 0; tap < t[1].size / t[1].shape[0]; tap++)
            add_term(t, find(operation, names[result][3])->pointers[0], result, place, tap);
    return CUDNN_STATUS_SUCCESS;
}
