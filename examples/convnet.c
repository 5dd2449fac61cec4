/* Trains a convolutional network by Adam, and tests it on images that it has not seen. With no
 * arguments it learns the handwritten digits in data/. Try --help. */
#define _POSIX_C_SOURCE 200809L

#include "convnet_model.h"
#include "dataset.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* The learning rate has halved after this many steps. It does not depend on --epochs, so a resumed
 * run repeats an unbroken one. */
#define DECAY_STEPS 300

/* Each update of the progress line waits for the device. */
#define PROGRESS_SECONDS 0.2

/* The streams of the seed before this one are for the first weights and the shuffle. */
#define FIRST_DROPOUT_STREAM 2

static bool library_failed(void)
{
    return complain("%s", gpa_error_message());
}

static double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Gives the samples the shape (samples, channels, height, width) of the training file. */
static bool make_images(dataset *data, const char *path)
{
    const samples *file = &data->train;
    int last = file->ndim - 1;

    if (file->ndim != 3 && file->ndim != 4)
        return complain("%s: images must have the shape (samples, [channels,] height, width)",
                        path);
    int64_t shape[] = {-1, file->ndim == 4 ? file->shape[1] : 1, file->shape[last - 1],
                       file->shape[last]};
    return (gpa_replace(&data->train.x, gpa_reshape(data->train.x, 4, shape)) &&
            gpa_replace(&data->test.x, gpa_reshape(data->test.x, 4, shape))) ||
           library_failed();
}

static gpa_array *batch_of(gpa_array *x, int64_t first, const options *o)
{
    return gpa_slice(x, GPA_INDEX(GPA_RANGE(first, first + o->batch)));
}

/* Rewrites one line of a terminal, which the epoch's summary then replaces. */
static bool show_progress(const network *net, gpa_array *loss, int64_t done, int64_t count)
{
    double sum;

    if (gpa_item_float(loss, &sum) != GPA_OK)
        return false;
    printf("epoch %3" PRId64 ": loss %.4f [%-20.*s] %3d%%\r", net->epochs + 1, sum / (double)done,
           (int)(20 * done / count), "####################", (int)(100 * done / count));
    fflush(stdout);
    return true;
}

static bool train_epoch(network *net, const samples *set, const options *o, double *mean_loss)
{
    gpa_context *context = gpa_context_of(set->x);
    gpa_auto gpa_rng *rng =
        gpa_rng_new(context, o->seed, FIRST_DROPOUT_STREAM + (uint64_t)net->epochs);
    gpa_auto gpa_array *loss = gpa_zeros(context, GPA_FLOAT32, 0, NULL);
    int64_t count = gpa_size(set->y);
    bool watched = isatty(STDOUT_FILENO);
    double shown = 0;

    for (int64_t i = 0; i < count; i += o->batch) {
        gpa_auto gpa_array *x = batch_of(set->x, i, o), *y = batch_of(set->y, i, o);

        if (!learn(net, x, y, o->rate / (1 + (double)net->steps / DECAY_STEPS), rng, loss))
            return false;
        if (watched && seconds_now() - shown >= PROGRESS_SECONDS) {
            if (!show_progress(net, loss, i + gpa_size(y), count))
                return false;
            shown = seconds_now();
        }
    }
    net->epochs++;
    gpa_auto gpa_array *mean = GPA_EXPR("loss / count", loss, count);
    return gpa_item_float(mean, mean_loss) == GPA_OK && gpa_synchronize(context) == GPA_OK;
}

/* `data_bytes` is the memory that was in use before there was a network. */
static bool train(network *net, const samples *set, const options *o, int64_t data_bytes)
{
    gpa_context *context = gpa_context_of(set->x);
    double start = seconds_now(), loss;

    while (net->epochs < o->epochs) {
        double begun = seconds_now();
        int64_t steps = net->steps;

        if (!train_epoch(net, set, o, &loss))
            return library_failed();
        printf("epoch %3" PRId64 ": loss %.4f, %.3f ms a step, peak of %" PRId64
               " bytes beside the data\n",
               net->epochs, loss, 1e3 * (seconds_now() - begun) / (double)(net->steps - steps),
               gpa_context_stat(context, GPA_STAT_PEAK_BYTES) - data_bytes);
        fflush(stdout);
        if (o->checkpoint && !save_network(net, o->checkpoint))
            return false;
    }
    printf("training time: %.2f s\n", seconds_now() - start);
    return true;
}

static bool test(const network *net, const samples *set, const options *o)
{
    gpa_auto gpa_array *hits = gpa_zeros(gpa_context_of(set->x), GPA_INT64, 0, NULL);
    int64_t right, count = gpa_size(set->y);

    for (int64_t i = 0; i < count; i += o->batch) {
        gpa_auto gpa_array *x = batch_of(set->x, i, o), *y = batch_of(set->y, i, o);
        gpa_auto gpa_array *guesses = predict(net, x);

        if (GPA_EXEC("hits += sum(guesses == y)", hits, guesses, y) || gpa_evaluate(1, &hits))
            return library_failed();
    }
    if (gpa_item_int(hits, &right) != GPA_OK)
        return library_failed();
    printf("test accuracy: %.2f%% (%" PRId64 " of %" PRId64 ")\n",
           100 * (double)right / (double)count, right, count);
    return true;
}

static bool run(gpa_context *context, const dataset *data, const options *o)
{
    gpa_array *x = data->train.x;
    network net;

    printf("data: %" PRId64 " images of %" PRId64 "x%" PRId64 "x%" PRId64
           " to train on and %" PRId64 " to test, %" PRId64 " classes\n",
           gpa_dim(x, 0), gpa_dim(x, 1), gpa_dim(x, 2), gpa_dim(x, 3), gpa_size(data->test.y),
           data->classes);
    gpa_context_trim(context);
    int64_t data_bytes = gpa_context_stat(context, GPA_STAT_BYTES_IN_USE);
    bool done = (init_network(&net, x, data->classes, o) || library_failed()) &&
                (!o->resume || load_network(&net, o->resume)) &&
                train(&net, &data->train, o, data_bytes) && test(&net, &data->test, o);
    free_network(&net);
    return done;
}

int main(int argc, char **argv)
{
    options o = read_convnet_options(argc, argv);
    gpa_auto gpa_context *context = gpa_context_open(o.device);
    dataset data;

    if (!context)
        return !library_failed();
    printf("device: %s (%s)\n", gpa_context_device(context)->name,
           gpa_context_device(context)->product);
    if (!load_dataset(context, &o, &data))
        return 1;
    bool done = make_images(&data, o.features) && run(context, &data, &o);
    free_dataset(&data);
    return done ? 0 : 1;
}
