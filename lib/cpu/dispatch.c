/* Choosing the loops for this processor, and calling them. */
#include "config.h"

#include "cpu/cpu.h"
#include "cpu/loops.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const gpi_loops *loops;

/* For float32 and float64, libmvec's version of each operation that it has under the same name. */
static gpi_vector_function *vectorized[2][GPI_OP_COUNT];

static const gpi_loops *best_loops(void)
{
#ifdef __x86_64__
    const char *cap = getenv("GPUARRAY_CPU_ISA");
    bool baseline = cap && strcmp(cap, "baseline") == 0, avx2 = cap && strcmp(cap, "avx2") == 0;

    if (cap && *cap && !baseline && !avx2 && strcmp(cap, "avx512") != 0)
        gpi_log(GPA_LOG_WARNING, "GPUARRAY_CPU_ISA is \"%s\"; use baseline, avx2 or avx512", cap);
    __builtin_cpu_init();
    if (baseline || !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return &gpi_loops_baseline;
    if (!avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return &gpi_loops_avx512;
    return &gpi_loops_avx2;
#else
    return &gpi_loops_baseline;
#endif
}

static void choose_loops(void)
{
    loops = best_loops();
    void *libmvec = loops->vector[0] ? dlopen("libmvec.so.1", RTLD_NOW | RTLD_LOCAL) : NULL;

    for (int op = 0; libmvec && op < GPI_OP_COUNT; op++) {
        if (gpi_ops[op].rule != GPI_RULE_FLOAT && op != GPI_OP_pow)
            continue;
        for (int wide = 0; wide < 2; wide++) {
            char name[64];
            snprintf(name, sizeof name, "%s%s_%s%s", loops->vector_prefix[wide],
                     gpi_ops[op].arity == 1 ? "v" : "vv", gpi_ops[op].name, wide ? "" : "f");
            vectorized[wide][op] = (gpi_vector_function *)dlsym(libmvec, name);
        }
    }
}

const gpi_loops *gpi_cpu_loops(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool chosen;

    if (!atomic_load_explicit(&chosen, memory_order_acquire)) {
        gpi_log_hold();
        pthread_once(&once, choose_loops);
        atomic_store_explicit(&chosen, true, memory_order_release);
        gpi_log_resume();
    }
    return loops;
}

void gpi_cpu_apply(gpi_opcode op, gpa_dtype dtype, int64_t count, void *result,
                   const void *const *operands)
{
    const gpi_loops *table = gpi_cpu_loops();
    bool wide = dtype == GPA_FLOAT64;

    if ((wide || dtype == GPA_FLOAT32) && vectorized[wide][op])
        table->vector[wide](vectorized[wide][op], gpi_ops[op].arity, count, result, operands);
    else if (table->steps[op])
        table->steps[op](count, result, operands);
    else
        table->types[dtype]->apply[op](count, result, operands);
}

gpi_constant gpi_cpu_cast(gpi_constant value, gpa_dtype from, gpa_dtype to)
{
    while (from != to) {
        gpi_opcode op = gpi_cast_step(from, to);
        gpi_constant result = {{0}};
        gpi_cpu_apply(op, from, 1, &result, (const void *[]){&value});
        value = result;
        from = gpi_op_result(op, from);
    }
    return value;
}
