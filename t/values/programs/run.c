/* Runs a family of random programs within a budget, and reports the ones that fail. */
#include "../support/coverage.h"
#include "author.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Without fusion nearly every statement is a new kernel. Where kernels are compiled, only one
 * program in this many also runs unfused, and only in the full run. Those alone call inexact
 * functions. */
#define UNFUSED_PERIOD 6
#define FULL_KERNELS 150
#define MAX_FAILURES 3

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGINT, SIGTERM};
static struct sigaction earlier_actions[COUNT_OF(fatal_signals)];
static char how_to_repeat[80];

static void restore_signals(void)
{
    for (int i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &earlier_actions[i], NULL);
}

/* A program that crashes or hangs must still give its seed. */
static void name_seed_and_die(int signal_number)
{
    ssize_t written = write(STDOUT_FILENO, how_to_repeat, strlen(how_to_repeat));
    (void)written;
    restore_signals();
    raise(signal_number);
}

static void catch_signals(void)
{
    struct sigaction action = {.sa_handler = name_seed_and_die};
    for (int i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &earlier_actions[i]);
}

/* Counts cached kernels too, so that a warm cache runs the same programs as a cold one. */
static int64_t kernels_built(gpa_context *const *contexts)
{
    int64_t count = 0;
    for (int c = FUSED; c <= UNFUSED; c++)
        count += gpa_context_stat(contexts[c], GPA_STAT_KERNELS_COMPILED) +
                 gpa_context_stat(contexts[c], GPA_STAT_KERNELS_LOADED);
    return count;
}

static bool run_program(gpa_context *const *contexts, const genre *family, uint64_t seed,
                        FILE *listing)
{
    author a = {.family = family, .dice = {seed}, .approximates = seed % UNFUSED_PERIOD == 0};
    a.program = (program){
        .contexts = {contexts[FUSED], contexts[UNFUSED]},
        .context_count = a.approximates || is_cpu(contexts[FUSED]) ? 2 : 1,
        .listing = listing,
    };
    write_program(&a);
    models_free();
    return !a.program.failed &&
           CHECK_INT(gpa_context_stat(contexts[FUSED], GPA_STAT_BYTES_IN_USE), 0) &&
           CHECK_INT(gpa_context_stat(contexts[UNFUSED], GPA_STAT_BYTES_IN_USE), 0);
}

static bool run_and_report(gpa_context *const *contexts, const genre *family, uint64_t seed)
{
    char *text = NULL, *rest;
    size_t length;
    FILE *listing = open_memstream(&text, &length);
    if (!CHECK(listing != NULL))
        return false;
    snprintf(how_to_repeat, sizeof how_to_repeat,
             "# GPUARRAY_TEST_SEED=%llu runs this program alone\n", (unsigned long long)seed);
    bool passed = run_program(contexts, family, seed, listing);
    fclose(listing);
    if (!passed) {
        fputs(how_to_repeat, stdout);
        for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
            note("    %s", line);
    }
    free(text);
    return passed;
}

static void run_family(gpa_context *const *contexts, const genre *family)
{
    int programs = family->programs * (testing_in_full() ? 10 : 1), count = 0;
    int64_t before = kernels_built(contexts);
    int64_t budget = testing_in_full() ? FULL_KERNELS : family->kernels;
    int failures = 0;
    for (uint64_t seed = family->first_seed; count < programs && failures < MAX_FAILURES; seed++) {
        if (kernels_built(contexts) - before >= budget)
            break;
        if (seed % UNFUSED_PERIOD == 0 && is_sampling(contexts[FUSED]))
            continue;
        failures += !run_and_report(contexts, family, seed);
        count++;
    }
    note("%d programs, %lld kernels", count, (long long)(kernels_built(contexts) - before));
}

void run_programs(gpa_context *context, const genre *family)
{
    if (!require_ieee_float32(context))
        return;
    gpa_auto gpa_context *unfused = gpa_context_new(gpa_context_device(context)->name, NULL);
    if (!CHECK_THAT(unfused != NULL, "%s", gpa_error_message()))
        return;
    gpa_context_set_fusion(unfused, false);
    gpa_context *contexts[] = {[FUSED] = context, [UNFUSED] = unfused};

    const char *seed = getenv("GPUARRAY_TEST_SEED");
    if (seed) {
        run_program(contexts, family, strtoull(seed, NULL, 0), stderr);
        return;
    }
    catch_signals();
    run_family(contexts, family);
    restore_signals();
}
