/* Trains a classifier with one hidden layer by Adam, and tests it on samples that it has not seen.
 * With no arguments it learns the handwritten digits in data/. Try --help.
 *
 * Under mpirun each rank takes a share of every batch. The ranks start from the same weights and
 * sum their gradients, so they stay in step, and learn what one process would. */
#include "dataset.h"
#include "options.h"

#include <gpuarray.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Weights, with Adam's running means of their gradient and of its square. */
typedef struct parameter {
    gpa_array *w, *m, *v;
} parameter;

typedef struct network {
    parameter w1, b1, w2, b2;
    gpa_array *classes; /* 0, 1, 2, ... */
    int64_t steps;
    gpa_comm *comm;
} network;

static parameter new_parameter(gpa_rng *rng, int ndim, const int64_t *shape, double deviation)
{
    gpa_array *w = gpa_random_normal(rng, GPA_FLOAT32, ndim, shape, 0, deviation);

    return (parameter){w, gpa_zeros_like(w), gpa_zeros_like(w)};
}

static network new_network(gpa_comm *comm, const dataset *data, const options *o)
{
    gpa_context *context = gpa_comm_context(comm);
    gpa_auto gpa_rng *rng = gpa_rng_new(context, o->seed, 0);
    int64_t inputs = gpa_dim(data->train.x, 1), hidden = o->hidden, outputs = data->classes;
    network net = {.classes = gpa_arange_int(context, GPA_INT32, 0, outputs, 1), .comm = comm};

    net.w1 = new_parameter(rng, GPA_SHAPE(inputs, hidden), sqrt(2 / (double)inputs));
    net.b1 = new_parameter(rng, GPA_SHAPE(hidden), 0);
    net.w2 = new_parameter(rng, GPA_SHAPE(hidden, outputs), sqrt(1 / (double)hidden));
    net.b2 = new_parameter(rng, GPA_SHAPE(outputs), 0);
    return net;
}

static void free_network(network *net)
{
    parameter all[] = {net->w1, net->b1, net->w2, net->b2};

    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        gpa_release(all[i].w);
        gpa_release(all[i].m);
        gpa_release(all[i].v);
    }
    gpa_release(net->classes);
}

static gpa_array *hidden_layer(const network *net, gpa_array *x)
{
    gpa_array *w1 = net->w1.w, *b1 = net->b1.w;

    return GPA_EXPR("maximum(x @ w1 + b1, 0)", x, w1, b1);
}

static gpa_array *log_probabilities(const network *net, gpa_array *h)
{
    gpa_array *w2 = net->w2.w, *b2 = net->b2.w;

    return GPA_EXPR("z = h @ w2 + b2;"
                    "z = z - max(z, axis=1, keepdims=True);"
                    "z - log(sum(exp(z), axis=1, keepdims=True))",
                    h, w2, b2);
}

/* Sums `x` over the ranks, in place. */
static bool sum_over_ranks(const network *net, gpa_array *x)
{
    return gpa_comm_size(net->comm) == 1 ||
           gpa_comm_all_reduce_into(net->comm, x, GPA_COMM_SUM, x) == GPA_OK;
}

/* Takes a step against the gradient, of which `g` is this rank's part. It releases `g`. */
static bool adam(const network *net, const parameter *p, gpa_array *g, double rate)
{
    int64_t t = net->steps;
    bool done = sum_over_ranks(net, g) &&
                GPA_EXEC("m = 0.9 * m + 0.1 * g;"
                         "v = 0.999 * v + 0.001 * g * g;"
                         "w -= rate * (m / (1 - 0.9 ** t)) / (sqrt(v / (1 - 0.999 ** t)) + 1e-8)",
                         p->w, p->m, p->v, g, rate, t) == GPA_OK;

    gpa_release(g);
    return done;
}

/* Learns from this rank's share of a batch of `count`, and adds its cross-entropy to `loss`. */
static bool learn(network *net, gpa_array *x, gpa_array *y, int64_t count, double rate,
                  gpa_array *loss)
{
    gpa_array *w2 = net->w2.w;

    net->steps++;
    gpa_auto gpa_array *h = hidden_layer(net, x);
    gpa_auto gpa_array *log_p = log_probabilities(net, h);
    gpa_auto gpa_array *right = GPA_EXPR("y[:, None] == classes", y, net->classes);
    gpa_auto gpa_array *dz = GPA_EXPR("(exp(log_p) - right) / count", log_p, right, count);
    gpa_auto gpa_array *dh = GPA_EXPR("where(h > 0, dz @ w2.T, 0)", h, dz, w2);

    return GPA_EXEC("loss -= sum(where(right, log_p, 0))", loss, right, log_p) == GPA_OK &&
           adam(net, &net->w1, GPA_EXPR("x.T @ dh", x, dh), rate) &&
           adam(net, &net->b1, GPA_EXPR("sum(dh, axis=0)", dh), rate) &&
           adam(net, &net->w2, GPA_EXPR("h.T @ dz", h, dz), rate) &&
           adam(net, &net->b2, GPA_EXPR("sum(dz, axis=0)", dz), rate);
}

static bool train_epoch(network *net, const samples *set, const options *o, double *mean_loss)
{
    gpa_auto gpa_array *loss = gpa_zeros(gpa_context_of(set->x), GPA_FLOAT32, 0, NULL);
    int64_t count = gpa_size(set->y);
    int rank = gpa_comm_rank(net->comm), ranks = gpa_comm_size(net->comm);

    for (int64_t i = 0; i < count; i += o->batch) {
        int64_t batch = count - i < o->batch ? count - i : o->batch;
        int64_t first = i + batch * rank / ranks, end = i + batch * (rank + 1) / ranks;
        gpa_auto gpa_array *x = GPA_EXPR("x[first:end]", set->x, first, end);
        gpa_auto gpa_array *y = GPA_EXPR("y[first:end]", set->y, first, end);

        if (!learn(net, x, y, batch, o->rate, loss))
            return false;
    }
    gpa_auto gpa_array *mean = GPA_EXPR("loss / count", loss, count);
    return sum_over_ranks(net, mean) && gpa_item_float(mean, mean_loss) == GPA_OK;
}

static double seconds_now(void)
{
    struct timespec now;

    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool train(network *net, const samples *set, const options *o)
{
    gpa_context *context = gpa_context_of(set->x);
    double start = seconds_now(), loss;

    for (int64_t epoch = 1; epoch <= o->epochs; epoch++) {
        if (!train_epoch(net, set, o, &loss) || gpa_synchronize(context) != GPA_OK)
            return false;
        printf("epoch %3" PRId64 ": loss %.4f, %" PRId64 " bytes in use, %.2f s\n", epoch, loss,
               gpa_context_stat(context, GPA_STAT_BYTES_IN_USE), seconds_now() - start);
        fflush(stdout);
    }
    printf("training time: %.2f s\n", seconds_now() - start);
    return true;
}

static bool test(const network *net, const samples *set)
{
    gpa_auto gpa_array *h = hidden_layer(net, set->x);
    gpa_auto gpa_array *log_p = log_probabilities(net, h);
    gpa_auto gpa_array *hits = GPA_EXPR("sum(argmax(log_p, axis=1) == y)", log_p, set->y);
    int64_t right, count = gpa_size(set->y);

    if (gpa_item_int(hits, &right) != GPA_OK)
        return false;
    printf("test accuracy: %.2f%% (%" PRId64 " of %" PRId64 ")\n",
           100 * (double)right / (double)count, right, count);
    return true;
}

/* Ranks on one machine take a GPU each, unless a particular device is named. */
static gpa_context *open_device(const char *name)
{
    const char *asked = name ? name : getenv("GPUARRAY_DEVICE");
    bool any_gpu = !asked || strcmp(asked, "auto") == 0 || strcmp(asked, "cuda") == 0;
    int rank = gpa_comm_local_rank();
    const gpa_device_info *own = any_gpu && rank > 0 ? gpa_device_at(rank) : NULL;

    return gpa_context_open(own && strcmp(own->backend, "cuda") == 0 ? own->name : name);
}

int main(int argc, char **argv)
{
    options o = read_options(argc, argv);
    gpa_auto gpa_context *context = open_device(o.device);
    gpa_auto gpa_comm *comm = gpa_comm_world(context, 0);
    dataset data;

    if (!comm) {
        complain("%s", gpa_error_message());
        return 1;
    }
    /* Rank 0 speaks for all. */
    if (gpa_comm_rank(comm) > 0 && !freopen("/dev/null", "w", stdout))
        return 1;
    printf("device: %s (%s)\n", gpa_context_device(context)->name,
           gpa_context_device(context)->product);
    if (gpa_comm_size(comm) > 1)
        printf("ranks: %d, through %s\n", gpa_comm_size(comm), gpa_comm_transport(comm));
    if (!load_dataset(context, &o, &data))
        return 1;
    printf("data: %" PRId64 " samples to train on and %" PRId64 " to test, %" PRId64
           " features, %" PRId64 " classes\n",
           gpa_size(data.train.y), gpa_size(data.test.y), gpa_dim(data.train.x, 1), data.classes);

    network net = new_network(comm, &data, &o);
    bool done = train(&net, &data.train, &o) && test(&net, &data.test);
    if (!done)
        complain("%s", gpa_error_message());
    free_network(&net);
    free_dataset(&data);
    return done ? 0 : 1;
}
