#include "config.h"

#include "common.h"

#include <stdlib.h>

bool has_compiler(gpa_context *context)
{
    if (is_cpu(context))
        skip("the device has no compiler");
    return !is_cpu(context);
}

const double *elements(gpa_array *x)
{
    static double *kept[ELEMENTS_KEPT];
    static int next;

    next = (next + 1) % ELEMENTS_KEPT;
    free(kept[next]);
    return kept[next] = read_doubles(x);
}

gpa_kernel *axpy(gpa_context *context)
{
    return keep(gpa_elementwise_kernel(context, "axpy",
                                       GPA_PARAMETERS(GPA_SCALAR("a", GPA_FLOAT32),
                                                      GPA_IN("x", GPA_FLOAT32),
                                                      GPA_INOUT("y", GPA_FLOAT32)),
                                       "y += a * x", NULL, 0));
}

gpa_kernel *dot(gpa_context *context)
{
    static const gpa_reduction text = {"f32", "value = 0", "value = x * y", "value += other",
                                       "total = value"};
    return keep(
        gpa_reduction_kernel(context, "dot",
                             GPA_PARAMETERS(GPA_IN("x", GPA_FLOAT32), GPA_IN("y", GPA_FLOAT32),
                                            GPA_OUT("total", GPA_FLOAT32)),
                             &text, NULL, 0));
}

gpa_kernel *extreme(gpa_context *context)
{
    static const gpa_reduction text = {
        .type = "struct { f32 best; i64 at; }",
        .identity = "value.best = -INFINITY; value.at = gpa_size",
        .map = "value.best = x; value.at = gpa_index",
        .combine = "if (beats(other, value)) value = other",
        .post = "largest = value.best; at = value.at",
    };
    return keep(gpa_reduction_kernel(
        context, "extreme",
        GPA_PARAMETERS(GPA_IN("x", GPA_FLOAT32), GPA_OUT("largest", GPA_FLOAT32),
                       GPA_OUT("at", GPA_INT64)),
        &text,
        "FN bool beats(accumulator a, accumulator b)\n"
        "{ return a.best > b.best || (a.best == b.best && a.at < b.at); }",
        0));
}

gpa_kernel *transpose(gpa_context *context)
{
    return keep(gpa_whole_kernel(
        context, "transpose",
        GPA_PARAMETERS(GPA_IN("x", GPA_FLOAT32), GPA_LOCAL("tile", GPA_FLOAT32),
                       GPA_OUT("y", GPA_FLOAT32), GPA_SCALAR("rows", GPA_INT32),
                       GPA_SCALAR("columns", GPA_INT64)),
        "const int side = GROUP_SIZE(0), across = LOCAL_INDEX(0), down = LOCAL_INDEX(1);\n"
        "if (GLOBAL_INDEX(0) < columns && GLOBAL_INDEX(1) < rows)\n"
        "    tile[down * side + across] = x[GLOBAL_INDEX(1) * columns + GLOBAL_INDEX(0)];\n"
        "BARRIER();\n"
        "const int row = GROUP_INDEX(1) * side + across, column = GROUP_INDEX(0) * side + down;\n"
        "if (row < rows && column < columns)\n"
        "    y[column * rows + row] = tile[across * side + down];",
        NULL, 0));
}

const char *native_source(gpa_context *context)
{
    if (is_cuda(context))
        return "extern \"C\" __global__ void idle() {}\n"
               "extern \"C\" __global__ void sums(const int *x, int *sums, const short n)\n"
               "{\n"
               "    extern __shared__ int board[];\n"
               "    int i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;\n"
               "    board[threadIdx.x] = i < n ? x[i] : 0;\n"
               "    __syncthreads();\n"
               "    for (int j = 0; j < blockDim.x; j++) sum += board[j];\n"
               "    if (threadIdx.x == 0) sums[blockIdx.x] = sum;\n"
               "}\n";
    return "__kernel void idle() {}\n"
           "__kernel void sums(__global const int *x, __global int *sums, const short n,\n"
           "                   __local int *board)\n"
           "{\n"
           "    int i = get_global_id(0), sum = 0;\n"
           "    board[get_local_id(0)] = i < n ? x[i] : 0;\n"
           "    barrier(CLK_LOCAL_MEM_FENCE);\n"
           "    for (int j = 0; j < get_local_size(0); j++) sum += board[j];\n"
           "    if (get_local_id(0) == 0) sums[get_group_id(0)] = sum;\n"
           "}\n";
}

gpa_kernel *native_sums(gpa_context *context)
{
    return keep(
        gpa_native_kernel(context, "sums",
                          GPA_PARAMETERS(GPA_IN(NULL, GPA_NO_DTYPE), GPA_OUT(NULL, GPA_INT32),
                                         GPA_SCALAR(NULL, GPA_INT16)),
                          native_source(context), 0));
}

gpa_kernel *copies(gpa_context *context, gpa_dtype dtype)
{
    return keep(gpa_elementwise_kernel(context, "copies",
                                       GPA_PARAMETERS(GPA_SCALAR("s", dtype), GPA_IN("x", dtype),
                                                      GPA_OUT("y", dtype), GPA_OUT("z", dtype)),
                                       "y = s; z = x", NULL, 0));
}
