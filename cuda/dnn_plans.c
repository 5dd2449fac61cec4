/* Plans for a problem: those of cuDNN's suggestions that keep our promises. */
#include "config.h"

#include "cuda/dnn.h"

#include <inttypes.h>
#include <stdlib.h>

#define NOTE(name) (1U << CUDNN_NUMERICAL_NOTE_##name)

/* Room for the notes of an engine in a later release. */
#define MAX_NOTES 32

static unsigned forbidden_notes(const gpi_conv_problem *p)
{
    unsigned notes = NOTE(DOWN_CONVERT_INPUTS) | NOTE(REDUCED_PRECISION_REDUCTION);

    if (!(p->flags & GPA_CONV_NONDETERMINISTIC))
        notes |= NOTE(NONDETERMINISTIC);
    if (p->dtype == GPA_FLOAT32 && !(p->flags & GPA_CONV_TF32))
        notes |= NOTE(TENSOR_CORE);
    return notes;
}

static cudnnStatus_t read_engine(plan *p)
{
    cudnnBackendNumericalNote_t notes[MAX_NOTES];
    descriptor engine = NULL;
    int64_t count = 0;

    cudnnStatus_t result = cudnnBackendCreateDescriptor(CUDNN_BACKEND_ENGINE_DESCRIPTOR, &engine);
    if (!result)
        result = cudnnBackendGetAttribute(p->configuration, CUDNN_ATTR_ENGINECFG_ENGINE,
                                          CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &count, &engine);
    if (!result)
        result = cudnnBackendGetAttribute(engine, CUDNN_ATTR_ENGINE_GLOBAL_INDEX, CUDNN_TYPE_INT64,
                                          1, &count, &p->engine);
    if (!result)
        result = cudnnBackendGetAttribute(engine, CUDNN_ATTR_ENGINE_NUMERICAL_NOTE,
                                          CUDNN_TYPE_NUMERICAL_NOTE, MAX_NOTES, &count, notes);
    for (int i = 0; !result && i < smaller(count, MAX_NOTES); i++)
        p->notes |= (unsigned)notes[i] < MAX_NOTES ? 1U << notes[i] : 0;
    discard(engine);
    return result;
}

static cudnnStatus_t make_executable(cudnnHandle_t cudnn, plan *p)
{
    int64_t bytes = 0, count;

    cudnnStatus_t result =
        DESCRIBE(&p->executable, CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR,
                 {CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1,
                  &p->configuration},
                 {CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CUDNN_TYPE_HANDLE, 1, &cudnn});
    if (!result)
        result = cudnnBackendGetAttribute(p->executable, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE,
                                          CUDNN_TYPE_INT64, 1, &count, &bytes);
    p->work_bytes = (size_t)bytes;
    return result;
}

void plan_free(plan *p)
{
    discard(p->executable);
    discard(p->configuration);
}

static bool is_lack_of_memory(cudnnStatus_t result)
{
    return result == CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED ||
           result == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
}

gpa_status check(cudnnStatus_t result, const char *action)
{
    char detail[512] = "";

    if (result == CUDNN_STATUS_SUCCESS)
        return GPA_OK;
    gpa_status status = is_lack_of_memory(result) ? GPA_ERROR_MEMORY
                        : CUDNN_STATUS_CATEGORY(result) == CUDNN_STATUS_NOT_SUPPORTED
                            ? GPA_ERROR_UNSUPPORTED
                            : GPA_ERROR_DEVICE;
    cudnnGetLastErrorString(detail, sizeof detail);
    return FAIL(status, "cuDNN failed while %s: %s%s%s", action, cudnnGetErrorString(result),
                *detail ? ": " : "", detail);
}

/* Takes over the configuration, and adds its plan if that serves. A suggestion may well fail to
 * finalize, so only a lack of memory is an error. */
static cudnnStatus_t consider(cudnnHandle_t cudnn, choice *c, descriptor configuration)
{
    plan p = {.configuration = configuration};

    cudnnStatus_t result = read_engine(&p);
    if (!result && !(p.notes & forbidden_notes(&c->problem)))
        result = make_executable(cudnn, &p);
    bool serves = !result && p.executable && p.work_bytes <= c->problem.workspace_limit;
    services->log(GPA_LOG_DEBUG, "conv: %s engine %" PRId64 " (notes %#x, workspace %zu)%s%s",
                  serves ? "planned" : "passed over", p.engine, p.notes, p.work_bytes,
                  result ? ": " : "", result ? cudnnGetErrorString(result) : "");
    if (serves)
        c->plans[c->count++] = p;
    else
        plan_free(&p);
    return is_lack_of_memory(result) ? result : CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t consider_all(cudnnHandle_t cudnn, choice *c, descriptor suggestions,
                                  int64_t count, int wanted)
{
    descriptor *configurations = calloc((size_t)count, sizeof *configurations);
    cudnnStatus_t result = CUDNN_STATUS_SUCCESS;
    int64_t given = 0;

    if (!configurations)
        return CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED;
    for (int64_t i = 0; i < count && !result; i++)
        result =
            cudnnBackendCreateDescriptor(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, &configurations[i]);
    if (!result)
        result =
            cudnnBackendGetAttribute(suggestions, CUDNN_ATTR_ENGINEHEUR_RESULTS,
                                     CUDNN_TYPE_BACKEND_DESCRIPTOR, count, &given, configurations);
    for (int64_t i = 0; i < count; i++) {
        if (!result && i < given && c->count < wanted)
            result = consider(cudnn, c, configurations[i]);
        else
            discard(configurations[i]);
    }
    free(configurations);
    return result;
}

static cudnnStatus_t ask(cudnnHandle_t cudnn, choice *c, cudnnBackendHeurMode_t mode, int wanted)
{
    descriptor suggestions = NULL;
    int64_t count = 0;

    cudnnStatus_t result = DESCRIBE(
        &suggestions, CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR,
        {CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &c->graph.whole},
        {CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, 1, &mode});
    if (!result)
        result = cudnnBackendGetAttribute(suggestions, CUDNN_ATTR_ENGINEHEUR_RESULTS,
                                          CUDNN_TYPE_BACKEND_DESCRIPTOR, 0, &count, NULL);
    if (!result && count > 0)
        result = consider_all(cudnn, c, suggestions, count, wanted);
    discard(suggestions);
    return result;
}

/* cuDNN calls some of what is too large for it a bad parameter. */
static bool is_refusal(cudnnStatus_t result)
{
    return CUDNN_STATUS_CATEGORY(result) == CUDNN_STATUS_NOT_SUPPORTED ||
           CUDNN_STATUS_CATEGORY(result) == CUDNN_STATUS_BAD_PARAM;
}

gpa_status choice_create(cudnnHandle_t cudnn, const gpi_conv_problem *problem, choice **created)
{
    static const cudnnBackendHeurMode_t modes[] = {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK};
    int wanted = problem->flags & GPA_CONV_TUNE ? MAX_CANDIDATES : 1;
    choice *c = calloc(1, sizeof *c + (size_t)wanted * sizeof *c->plans);

    if (!c)
        return FAIL_HOST_MEMORY();
    c->problem = *problem;
    cudnnStatus_t result = graph_build(&c->graph, cudnn, problem);
    for (int i = 0; i < COUNT_OF(modes) && c->graph.whole && c->count < wanted; i++)
        if (!result || is_refusal(result))
            result = ask(cudnn, c, modes[i], wanted);
    watch_for_exit();
    if (is_refusal(result))
        services->log(GPA_LOG_DEBUG, "conv: cuDNN answers %s", cudnnGetErrorString(result));

    gpa_status status = is_refusal(result) ? GPA_OK : check(result, "planning a convolution");
    if (status == GPA_OK)
        *created = c;
    else
        choice_destroy(c);
    return status;
}

void choice_destroy(choice *c)
{
    while (c->count > 0)
        plan_free(&c->plans[--c->count]);
    graph_free(&c->graph);
    free(c);
}
