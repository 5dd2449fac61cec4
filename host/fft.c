/* The `host-fft` module: Fourier transforms through FFTW.
 *
 * A plan is a pass for each axis, whose one-dimensional transforms are shared out among the
 * library's threads. FFTW's own threads would not survive a fork. */
#include "config.h"

#include "modules/fft.h"

#include <fftw3.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A task has about this many points, so that it outlasts the waking of a thread and fits a cache.
 */
#define TASK_POINTS 32768

/* A task's transforms are a multiple of this, so that every task is aligned as the first is, which
 * a plan requires, and no two share a cache line. */
#define TASK_STEP 16

/* A complex transform of such a length, whose terms are this many bytes apart, is done on a copy of
 * TASK_STEP columns. In place, they would compete for a few sets of the cache. */
#define SHORTEST_STRIP 128
#define LONGEST_STRIP 16384
#define FAR_BYTES 1024

/* Call the function of that name for one precision or the other: for a plan, and for nothing. */
#define EITHER(wide, name, ...)                                                                    \
    ((wide) ? (void *)fftw_##name(__VA_ARGS__) : (void *)fftwf_##name(__VA_ARGS__))
#define DO_EITHER(wide, name, ...) ((wide) ? fftw_##name(__VA_ARGS__) : fftwf_##name(__VA_ARGS__))

typedef struct pass {
    gpi_fft_kind kind;
    bool reads_input, writes_input; /* Otherwise the output. */
    int64_t tasks;
    int64_t from_step, to_step; /* Bytes from one task to the next. */
    void *full, *last;          /* FFTW's plans for a task, and for the last if that is shorter. */
    char *strips;               /* Unless it is NULL, each thread's copy of its columns. */
    int64_t length, row_bytes, strip_bytes; /* Of a column; of all columns' terms; of a strip's. */
} pass;

struct fft_plan {
    bool wide;
    int count;
    pass passes[GPI_FFT_MAX_RANK];
};

/* Of FFTW's functions, only those that run a plan may be called from two threads at once. */
static pthread_mutex_t planner_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_planner(void)
{
    pthread_mutex_lock(&planner_lock);
}

static void unlock_planner(void)
{
    pthread_mutex_unlock(&planner_lock);
}

static char *buffer(const gpi_fft_job *job, bool input)
{
    return input ? (char *)job->input + job->input_offset : job->output;
}

/* An estimate neither reads nor writes the buffers, and always picks the same algorithm. */
static void *make_task_plan(const pass *s, const gpi_fft_job *job, const fftw_iodim64 *line,
                            const fftw_iodim64 batch[2])
{
    bool wide = job->problem.dtype == GPA_COMPLEX128;
    void *from = buffer(job, s->reads_input), *to = buffer(job, s->writes_input);
    int sign = s->kind == GPI_FFT_INVERSE ? FFTW_BACKWARD : FFTW_FORWARD;

    if (s->kind == GPI_FFT_FROM_REAL)
        return EITHER(wide, plan_guru64_dft_r2c, 1, line, 2, batch, from, to, FFTW_ESTIMATE);
    if (s->kind == GPI_FFT_TO_REAL)
        return EITHER(wide, plan_guru64_dft_c2r, 1, line, 2, batch, from, to, FFTW_ESTIMATE);
    return EITHER(wide, plan_guru64_dft, 1, line, 2, batch, from, to, sign, FFTW_ESTIMATE);
}

static bool plan_strips(pass *s, const gpi_fft_job *job, int64_t before, int64_t n, int64_t after)
{
    const gpi_fft_problem *p = &job->problem;
    fftw_iodim64 line = {n, TASK_STEP, TASK_STEP}, batch = {TASK_STEP, 1, 1};
    void *strips;

    s->length = n;
    s->row_bytes = after * term_bytes(p);
    s->strip_bytes = TASK_STEP * term_bytes(p);
    s->tasks = before * ((after + TASK_STEP - 1) / TASK_STEP);
    if (posix_memalign(&strips, 64, (size_t)(job->threads * n * s->strip_bytes)) != 0)
        return false;
    s->strips = strips;
    s->full =
        EITHER(p->dtype == GPA_COMPLEX128, plan_guru64_dft, 1, &line, 1, &batch, strips, strips,
               s->kind == GPI_FFT_INVERSE ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE);
    return s->full != NULL;
}

/* The transforms along `axis` are counted by the axes before it and by those after it. The longer
 * of the two counts is divided into tasks. Returns whether FFTW gave its plans. */
static bool plan_pass(pass *s, const gpi_fft_job *job, int axis)
{
    const gpi_fft_problem *p = &job->problem;
    bool from_real = s->kind == GPI_FFT_FROM_REAL, to_real = s->kind == GPI_FFT_TO_REAL;
    int64_t before = p->outer, after = p->inner, n = p->lengths[axis], terms = terms_along(p, axis);

    for (int i = 0; i < p->rank; i++) {
        before *= i < axis ? terms_along(p, i) : 1;
        after *= i > axis ? terms_along(p, i) : 1;
    }
    if (!from_real && !to_real && n >= SHORTEST_STRIP && n <= LONGEST_STRIP &&
        after * term_bytes(p) >= FAR_BYTES)
        return plan_strips(s, job, before, n, after);

    fftw_iodim64 line = {n, after, after};
    fftw_iodim64 batch[] = {
        {before, (from_real ? n : terms) * after, (to_real ? n : terms) * after}, {after, 1, 1}};
    fftw_iodim64 *divided = &batch[after > before];
    int64_t total = divided->n, points = n * smaller(before, after);
    int64_t each = smaller((TASK_POINTS / points / TASK_STEP + 1) * TASK_STEP, total);

    s->tasks = (total + each - 1) / each;
    s->from_step = each * divided->is * (term_bytes(p) >> from_real);
    s->to_step = each * divided->os * (term_bytes(p) >> to_real);
    divided->n = each;
    s->full = make_task_plan(s, job, &line, batch);
    divided->n = total % each;
    s->last = divided->n ? make_task_plan(s, job, &line, batch) : NULL;
    return s->full && (s->last || !divided->n);
}

/* The pass along the last axis goes from the input to the output. The others work in place: after
 * it, or before it if its result is real. */
static bool plan_passes(fft_plan *plan, const gpi_fft_job *job)
{
    const gpi_fft_problem *p = &job->problem;
    bool to_real = p->kind == GPI_FFT_TO_REAL, planned = true;
    gpi_fft_kind complex_kind = is_inverse(p) ? GPI_FFT_INVERSE : GPI_FFT_FORWARD;

    for (int i = 0; i < p->rank && planned; i++) {
        int axis = to_real ? i : p->rank - 1 - i;
        pass *s = &plan->passes[plan->count++];
        *s = axis == p->rank - 1
                 ? (pass){.kind = p->kind, .reads_input = true}
                 : (pass){.kind = complex_kind, .reads_input = to_real, .writes_input = to_real};
        planned = plan_pass(s, job, axis);
    }
    return planned;
}

gpa_status plan_create(const gpi_native *native, const gpi_fft_job *job, fft_plan **created,
                       fft_footprint *footprint)
{
    const gpi_fft_problem *p = &job->problem;
    fft_plan *plan = calloc(1, sizeof *plan);

    (void)native;
    if (!plan)
        return FAIL_HOST_MEMORY();
    plan->wide = p->dtype == GPA_COMPLEX128;
    lock_planner();
    bool planned = plan_passes(plan, job);
    unlock_planner();
    if (!planned) {
        const pass *failed = &plan->passes[plan->count - 1];
        bool lacks_memory = failed->length && !failed->strips;
        plan_destroy(plan);
        return lacks_memory ? FAIL_HOST_MEMORY()
                            : FAIL(GPA_ERROR_UNSUPPORTED, "FFTW has no plan for this transform");
    }
    for (int axis = 0; axis < p->rank; axis++) /* The roots of unity, roughly. */
        footprint->held_bytes += (size_t)(p->lengths[axis] * term_bytes(p));
    for (const pass *s = plan->passes; s < plan->passes + plan->count; s++)
        footprint->held_bytes += (size_t)(job->threads * s->length * s->strip_bytes);
    *created = plan;
    return GPA_OK;
}

typedef struct running {
    const pass *pass;
    const gpi_fft_job *job;
} running;

static void run_task(void *argument, int worker, int64_t task)
{
    const running *r = argument;
    const pass *s = r->pass;
    bool wide = r->job->problem.dtype == GPA_COMPLEX128;
    void *fftw = s->last && task == s->tasks - 1 ? s->last : s->full;
    void *from = buffer(r->job, s->reads_input) + task * s->from_step;
    void *to = buffer(r->job, s->writes_input) + task * s->to_step;

    (void)worker;
    if (s->kind == GPI_FFT_FROM_REAL)
        DO_EITHER(wide, execute_dft_r2c, fftw, from, to);
    else if (s->kind == GPI_FFT_TO_REAL)
        DO_EITHER(wide, execute_dft_c2r, fftw, from, to);
    else
        DO_EITHER(wide, execute_dft, fftw, from, to);
}

static void run_strip(void *argument, int worker, int64_t task)
{
    const running *r = argument;
    const pass *s = r->pass;
    int64_t across = (s->row_bytes + s->strip_bytes - 1) / s->strip_bytes;
    int64_t left = task % across * s->strip_bytes;
    int64_t start = task / across * s->length * s->row_bytes + left;
    size_t bytes = (size_t)smaller(s->strip_bytes, s->row_bytes - left);
    char *from = buffer(r->job, s->reads_input) + start,
         *to = buffer(r->job, s->writes_input) + start;
    char *strip = s->strips + worker * s->length * s->strip_bytes;

    if (bytes < (size_t)s->strip_bytes)
        memset(strip, 0, (size_t)(s->length * s->strip_bytes));
    for (int64_t i = 0; i < s->length; i++)
        memcpy(strip + i * s->strip_bytes, from + i * s->row_bytes, bytes);
    DO_EITHER(r->job->problem.dtype == GPA_COMPLEX128, execute_dft, s->full, (void *)strip,
              (void *)strip);
    for (int64_t i = 0; i < s->length; i++)
        memcpy(to + i * s->row_bytes, strip + i * s->strip_bytes, bytes);
}

gpa_status plan_run(fft_plan *plan, const gpi_fft_job *job)
{
    for (const pass *s = plan->passes; s < plan->passes + plan->count; s++)
        job->parallel(job->threads, s->tasks, s->strips ? run_strip : run_task, &(running){s, job});
    return GPA_OK;
}

void plan_destroy(fft_plan *plan)
{
    lock_planner();
    for (const pass *s = plan->passes; s < plan->passes + plan->count; s++) {
        if (s->full)
            DO_EITHER(plan->wide, destroy_plan, s->full);
        if (s->last)
            DO_EITHER(plan->wide, destroy_plan, s->last);
        free(s->strips);
    }
    unlock_planner();
    free(plan);
}

static gpa_status init(const gpi_services *given, const char **running_with)
{
    services = given;
    if (pthread_atfork(lock_planner, unlock_planner, unlock_planner) != 0)
        return FAIL_HOST_MEMORY();
    *running_with = describe_library(fftw_execute_dft, "%s", fftw_version);
    return GPA_OK;
}

static const gpi_fft fft = {.odd_real = true, .offsets = true, .transform = fft_transform};

MODULE = {
    .abi = GPI_MODULE_ABI,
    .name = "host-fft",
    .built_against = GPI_FFTW_NAME,
    .init = init,
    .open = fft_open,
    .close = fft_close,
    .fft = &fft,
};
