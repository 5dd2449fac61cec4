/* How cuDNN's plans are chosen and kept. plans.sh runs this on the stand-ins, which run no kernel
 * of ours; t/modules/standin/cudnn.c lists their engines. */
#include "config.h"

#include "reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More than a context keeps. */
#define MANY_PLANS 1100

static char logged[4096];

static void remember(void *user, gpa_log_level level, const char *message)
{
    size_t used = strlen(logged);

    (void)user;
    snprintf(logged + used, sizeof logged - used, "%s%s\n",
             level == GPA_LOG_WARNING ? "warning: " : "", message);
}

static gpa_array *uploaded(gpa_context *context, const layer *l, part p)
{
    int64_t shape[2 + GPA_CONV_MAX_AXES], size = shape_of(l, p, shape);
    double *values = values_of(l, p);
    float *narrow = calloc((size_t)size, sizeof *narrow);

    for (int64_t i = 0; i < size; i++)
        narrow[i] = (float)values[i];
    gpa_array *x = keep(gpa_from_host(context, GPA_FLOAT32, ndim_of(l), shape, narrow));
    free(values);
    free(narrow);
    return x;
}

/* What the forward pass of a small layer logs. */
static const char *log_of(gpa_context *context, int64_t length, gpa_conv_options options)
{
    gpa_auto gpa_array *x = gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(1, 1, length));
    gpa_auto gpa_array *w = gpa_empty(context, GPA_FLOAT32, GPA_SHAPE(1, 1, 1));
    gpa_log_level level = gpa_log_set_level(GPA_LOG_DEBUG);

    *logged = 0;
    gpa_log_set_function(remember, NULL);
    gpa_auto gpa_array *y = gpa_conv(x, w, NULL, &options);
    gpa_log_set_function(NULL, NULL);
    gpa_log_set_level(level);
    CHECK_THAT(y, "%s", gpa_error_message());
    return logged;
}

#define LOG_OF(length, ...) log_of(context, length, (gpa_conv_options){__VA_ARGS__})
#define CHECK_SAYS(log, words) CHECK_THAT(strstr(log, words), "no \"%s\" in: %s", words, logged)

static void every_pass_is_described_rightly(gpa_context *context)
{
    static const layer layers[] = {
        {2, 3, 4, {11}, {3}, {.stride = {2}, .padding = {1}}, false},
        {2, 4, 6, {7, 9}, {3, 2}, {.stride = {2, 1}, .dilation = {1, 3}, .groups = 2}, false},
        {2, 2, 3, {3, 4, 5}, {2, 3, 2}, {.stride = {2, 3, 1}, .padding = {1, 2, 0}}, false},
        {2, 4, 2, {3, 4}, {2, 3}, {.stride = {2, 3}, .output_padding = {1, 2}}, true},
    };

    for (const layer *l = layers; l < layers + sizeof layers / sizeof *layers; l++) {
        gpa_array *arrays[] = {uploaded(context, l, INPUT), uploaded(context, l, WEIGHT),
                               uploaded(context, l, OUTPUT)};
        for (part p = 0; p < PARTS; p++)
            check_result(l, p, run_pass(l, p, arrays));
    }
}

static void rounding_and_varying_engines_need_their_flags(gpa_context *context)
{
    CHECK_SAYS(LOG_OF(2, .flags = 0), "planned engine 3");
    CHECK_SAYS(LOG_OF(2, .flags = GPA_CONV_NONDETERMINISTIC), "planned engine 2");
    CHECK_SAYS(LOG_OF(2, .flags = GPA_CONV_TF32), "planned engine 1");
}

static void plans_are_timed_once_and_only_if_asked(gpa_context *context)
{
    CHECK(!strstr(LOG_OF(3, .flags = 0), "takes"));
    CHECK_SAYS(LOG_OF(3, .flags = GPA_CONV_TUNE), "engine 4 (notes 0x20, workspace 1024) takes");
    CHECK_SAYS(logged, "engine 3 (notes 0x8, workspace 1048576) takes");
    CHECK(!strstr(LOG_OF(3, .flags = GPA_CONV_TUNE), "engine"));
}

static void the_least_recently_used_plan_is_dropped(gpa_context *context)
{
    const uint64_t small = 2000;

    for (int64_t length = 1; length <= MANY_PLANS; length++) {
        CHECK_SAYS(LOG_OF(length, .workspace_limit = small), "planned");
        CHECK(!strstr(LOG_OF(1, .workspace_limit = small), "engine"));
    }
    CHECK(!strstr(LOG_OF(MANY_PLANS - 500, .workspace_limit = small), "engine"));
    CHECK_SAYS(LOG_OF(2, .workspace_limit = small), "planned");
}

static void the_workspace_comes_from_the_pool_within_its_limit(gpa_context *context)
{
    CHECK_OK(gpa_context_trim(context));
    CHECK_SAYS(LOG_OF(4, .workspace_limit = (1 << 20) - 1), "planned engine 4");
    CHECK(gpa_context_stat(context, GPA_STAT_PEAK_BYTES) < 1 << 20);
    CHECK_SAYS(LOG_OF(4, .workspace_limit = 1 << 20), "planned engine 3");
    CHECK(gpa_context_stat(context, GPA_STAT_PEAK_BYTES) >= 1 << 20);
}

static void a_smaller_workspace_serves_when_memory_is_short(gpa_context *context)
{
    CHECK_OK(gpa_context_trim(context));
    CHECK_OK(gpa_context_set_memory_limit(context, 1 << 19));
    gpa_error_clear();
    CHECK_SAYS(LOG_OF(5, .flags = 0), "no memory for a workspace of 1048576 bytes");
    CHECK_SAYS(logged, "planned engine 4");
    CHECK_INT(gpa_error_status(), GPA_OK);
    CHECK_OK(gpa_context_set_memory_limit(context, 0));
}

static void a_problem_without_a_plan_is_warned_of_once(gpa_context *context)
{
    CHECK_SAYS(LOG_OF(6, .workspace_limit = 100), "warning: conv on cuda0 does without cuDNN");
    CHECK_SAYS(logged, "within a workspace of 100 bytes");
    CHECK(!strstr(LOG_OF(6, .workspace_limit = 100), "warning"));
    CHECK(!strstr(logged, "passed over"));
}

int main(int argc, char **argv)
{
    static const test tests[] = {
        TEST(every_pass_is_described_rightly),
        TEST(rounding_and_varying_engines_need_their_flags),
        TEST(plans_are_timed_once_and_only_if_asked),
        TEST(the_least_recently_used_plan_is_dropped),
        TEST(the_workspace_comes_from_the_pool_within_its_limit),
        TEST(a_smaller_workspace_serves_when_memory_is_short),
        TEST(a_problem_without_a_plan_is_warned_of_once),
    };
    return RUN_ON_EACH_DEVICE(tests, argc, argv);
}
