/* A convolution and its arrays, described to cuDNN. */
#include "config.h"

#include "cuda/dnn.h"

static const cudnnDataType_t data_types[GPA_DTYPE_COUNT] = {
    [GPA_FLOAT16] = CUDNN_DATA_HALF,
    [GPA_BFLOAT16] = CUDNN_DATA_BFLOAT16,
    [GPA_FLOAT32] = CUDNN_DATA_FLOAT,
    [GPA_FLOAT64] = CUDNN_DATA_DOUBLE,
};

static const int64_t tensor_ids[GPI_CONV_TENSORS] = {'x', 'w', 'y'};

/* Each pass has its own names for the same attributes. */
#define PASS(name, x, w, y, type)                                                                  \
    {                                                                                              \
        CUDNN_BACKEND_OPERATION_CONVOLUTION_##type##_DESCRIPTOR,                                   \
            {NAME(name, x), NAME(name, w), NAME(name, y)}, NAME(name, CONV_DESC),                  \
            NAME(name, ALPHA), NAME(name, BETA)                                                    \
    }
#define NAME(pass, part) CUDNN_ATTR_OPERATION_CONVOLUTION_##pass##_##part

static const struct pass {
    cudnnBackendDescriptorType_t type;
    cudnnBackendAttributeName_t tensors[GPI_CONV_TENSORS], window, alpha, beta;
} passes[GPI_CONV_TENSORS] = {
    [GPI_CONV_X] = PASS(BWD_DATA, DX, W, DY, BACKWARD_DATA),
    [GPI_CONV_W] = PASS(BWD_FILTER, X, DW, DY, BACKWARD_FILTER),
    [GPI_CONV_Y] = PASS(FORWARD, X, W, Y, FORWARD),
};

void discard(descriptor d)
{
    if (d)
        cudnnBackendDestroyDescriptor(d);
}

cudnnStatus_t describe(descriptor *made, cudnnBackendDescriptorType_t type, int count,
                       const attribute *attributes)
{
    descriptor d = NULL;
    cudnnStatus_t result = cudnnBackendCreateDescriptor(type, &d);

    for (const attribute *a = attributes; a < attributes + count && !result; a++)
        result = cudnnBackendSetAttribute(d, a->name, a->type, a->count, a->values);
    if (!result)
        result = cudnnBackendFinalize(d);
    if (result)
        discard(d);
    else
        *made = d;
    return result;
}

/* cuDNN has far more algorithms for two axes than for one or three. */
static int unused_axes(const gpi_conv_problem *p)
{
    const gpi_conv_axis *a = &p->axes[0];
    return a->length[GPI_CONV_X] == 1 && a->length[GPI_CONV_W] == 1 && a->padding == 0;
}

static cudnnStatus_t describe_tensor(descriptor *made, const gpi_conv_problem *p,
                                     gpi_conv_tensor tensor)
{
    int64_t shape[GPI_CONV_DIMS], strides[GPI_CONV_DIMS], alignment = GPI_CONV_ALIGNMENT;
    int unused = unused_axes(p), ndim = GPI_CONV_DIMS - unused;

    gpi_conv_shape(p, tensor, shape);
    int64_t step = p->channels_last ? shape[1] : 1;
    for (int axis = 2; axis < ndim; axis++)
        shape[axis] = shape[axis + unused];
    for (int axis = ndim - 1; axis >= 2; step *= shape[axis--])
        strides[axis] = step;
    strides[1] = p->channels_last ? 1 : step;
    strides[0] = p->channels_last ? step : step * shape[1];
    return DESCRIBE(made, CUDNN_BACKEND_TENSOR_DESCRIPTOR,
                    {CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, 1, &data_types[p->dtype]},
                    {CUDNN_ATTR_TENSOR_DIMENSIONS, CUDNN_TYPE_INT64, ndim, shape},
                    {CUDNN_ATTR_TENSOR_STRIDES, CUDNN_TYPE_INT64, ndim, strides},
                    {CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, 1, &tensor_ids[tensor]},
                    {CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, CUDNN_TYPE_INT64, 1, &alignment});
}

static cudnnStatus_t describe_window(descriptor *made, const gpi_conv_problem *p)
{
    int64_t strides[GPA_CONV_MAX_AXES], dilations[GPA_CONV_MAX_AXES], pads[GPA_CONV_MAX_AXES];
    int64_t rank = 0;
    cudnnDataType_t sums = p->dtype == GPA_FLOAT64 ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
    cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;

    for (int i = unused_axes(p); i < GPA_CONV_MAX_AXES; i++, rank++) {
        strides[rank] = p->axes[i].stride;
        dilations[rank] = p->axes[i].dilation;
        pads[rank] = p->axes[i].padding;
    }
    return DESCRIBE(made, CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR,
                    {CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, 1, &sums},
                    {CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, 1, &mode},
                    {CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, CUDNN_TYPE_INT64, 1, &rank},
                    {CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, CUDNN_TYPE_INT64, rank, pads},
                    {CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, CUDNN_TYPE_INT64, rank, pads},
                    {CUDNN_ATTR_CONVOLUTION_DILATIONS, CUDNN_TYPE_INT64, rank, dilations},
                    {CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, CUDNN_TYPE_INT64, rank, strides});
}

static cudnnStatus_t describe_operation(graph *g, const gpi_conv_problem *p)
{
    static const float narrow[] = {0, 1};
    static const double wide[] = {0, 1};
    const struct pass *pass = &passes[p->result];
    bool is_wide = p->dtype == GPA_FLOAT64;
    cudnnBackendAttributeType_t factor = is_wide ? CUDNN_TYPE_DOUBLE : CUDNN_TYPE_FLOAT;

    return DESCRIBE(&g->operation, pass->type,
                    {pass->tensors[0], CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &g->tensors[0]},
                    {pass->tensors[1], CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &g->tensors[1]},
                    {pass->tensors[2], CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &g->tensors[2]},
                    {pass->window, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &g->window},
                    {pass->alpha, factor, 1, is_wide ? (const void *)&wide[1] : &narrow[1]},
                    {pass->beta, factor, 1, is_wide ? (const void *)&wide[0] : &narrow[0]});
}

cudnnStatus_t graph_build(graph *g, cudnnHandle_t cudnn, const gpi_conv_problem *problem)
{
    cudnnStatus_t result = describe_window(&g->window, problem);

    for (int i = 0; i < GPI_CONV_TENSORS && !result; i++)
        result = describe_tensor(&g->tensors[i], problem, (gpi_conv_tensor)i);
    if (!result)
        result = describe_operation(g, problem);
    if (result)
        return result;
    return DESCRIBE(
        &g->whole, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR,
        {CUDNN_ATTR_OPERATIONGRAPH_OPS, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &g->operation},
        {CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, 1, &cudnn});
}

void graph_free(graph *g)
{
    discard(g->whole);
    discard(g->operation);
    for (int i = 0; i < GPI_CONV_TENSORS; i++)
        discard(g->tensors[i]);
    discard(g->window);
}

cudnnStatus_t plan_run(cudnnHandle_t cudnn, const plan *p, const gpi_conv_job *job)
{
    void *pointers[GPI_CONV_TENSORS];
    descriptor pack;

    for (int i = 0; i < GPI_CONV_TENSORS; i++)
        pointers[i] = (char *)job->memory[i] + job->offset[i];
    cudnnStatus_t result = DESCRIBE(
        &pack, CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR,
        {CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, GPI_CONV_TENSORS, pointers},
        {CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, CUDNN_TYPE_INT64, GPI_CONV_TENSORS, tensor_ids},
        {CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, 1, &job->work});
    if (result)
        return result;
    result = cudnnBackendExecute(cudnn, p->executable, pack);
    discard(pack);
    return result;
}
