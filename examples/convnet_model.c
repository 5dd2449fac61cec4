/* An array that is still held when its kernel runs is stored. So each layer's result replaces its
 * operand, unless the backward pass needs that, and neighbouring layers then fuse. */
#include "convnet_model.h"

#include <math.h>
#include <stdio.h>

#define MOMENTUM 0.1
#define EPS 1e-5
#define DROPOUT 0.25

static const int64_t widths[BLOCKS] = {32, 64};
static const gpa_conv_options same = {.padding = {1, 1}};
static const gpa_pool_window halve = {.ndim = 2, .size = {2, 2}, .flags = GPA_POOL_CEIL};

static void enter(network *net, const char *layer, const char *name, const char *suffix,
                  gpa_array **place, gpa_array *array)
{
    entry *e = &net->entries[net->count++];

    snprintf(e->name, sizeof e->name, "%s.%s%s", layer, name, suffix);
    e->array = place;
    *place = array;
}

static void init_parameter(network *net, const char *layer, const char *name, parameter *p,
                           gpa_array *w)
{
    enter(net, layer, name, "", &p->w, w);
    enter(net, layer, name, ".m", &p->m, gpa_zeros_like(w));
    enter(net, layer, name, ".v", &p->v, gpa_zeros_like(w));
}

static void init_block(network *net, int i, gpa_rng *rng, int64_t channels)
{
    const char *layer = i == 0 ? "block1" : "block2";
    gpa_array *filters = gpa_random_normal(rng, GPA_FLOAT32, GPA_SHAPE(widths[i], channels, 3, 3),
                                           0, sqrt(2 / (9 * (double)channels)));
    gpa_array *gain = gpa_ones(gpa_context_of(filters), GPA_FLOAT32, GPA_SHAPE(widths[i]));
    block *b = &net->blocks[i];

    init_parameter(net, layer, "filters", &b->filters, filters);
    init_parameter(net, layer, "gain", &b->gain, gain);
    init_parameter(net, layer, "bias", &b->bias, gpa_zeros_like(gain));
    enter(net, layer, "mean", "", &b->mean, gpa_zeros_like(gain));
    enter(net, layer, "variance", "", &b->variance, gpa_ones_like(gain));
}

static void init_dense(network *net, const char *layer, dense *d, gpa_rng *rng, int64_t inputs,
                       int64_t outputs)
{
    gpa_array *weights = gpa_random_normal(rng, GPA_FLOAT32, GPA_SHAPE(inputs, outputs), 0,
                                           sqrt(1 / (double)inputs));

    init_parameter(net, layer, "weights", &d->weights, weights);
    init_parameter(net, layer, "bias", &d->bias,
                   gpa_zeros(gpa_context_of(weights), GPA_FLOAT32, GPA_SHAPE(outputs)));
}

bool init_network(network *net, gpa_array *images, int64_t classes, const options *o)
{
    gpa_auto gpa_rng *rng = gpa_rng_new(gpa_context_of(images), o->seed, 0);
    int64_t shape[] = {gpa_dim(images, 1), gpa_dim(images, 2), gpa_dim(images, 3)};

    *net = (network){0};
    for (int i = 0; i < BLOCKS; i++) {
        init_block(net, i, rng, shape[0]);
        shape[0] = widths[i];
        if (gpa_pool_shape(3, shape, &halve, shape) != GPA_OK)
            return false;
    }
    init_dense(net, "hidden", &net->hidden, rng, shape[0] * shape[1] * shape[2], o->hidden);
    init_dense(net, "output", &net->output, rng, o->hidden, classes);
    for (int i = 0; i < net->count; i++)
        if (!*net->entries[i].array)
            return false;
    return true;
}

void free_network(network *net)
{
    for (int i = 0; i < net->count; i++)
        gpa_release(*net->entries[i].array);
}

static gpa_array *apply_dense(const dense *d, gpa_array *x)
{
    gpa_array *weights = d->weights.w, *bias = d->bias.w;

    return GPA_EXPR("x.reshape(x.shape[0], -1) @ weights + bias", x, weights, bias);
}

gpa_array *predict(const network *net, gpa_array *images)
{
    gpa_auto gpa_array *x = gpa_retain(images);

    for (const block *b = net->blocks; b < net->blocks + BLOCKS; b++) {
        gpa_replace(&x, gpa_conv(x, b->filters.w, NULL, &same));
        gpa_replace(&x, gpa_batch_norm(x, b->mean, b->variance, &b->gain.w, &b->bias.w, EPS));
        gpa_replace(&x, gpa_relu(x));
        gpa_replace(&x, gpa_max_pool(x, &halve, NULL));
    }
    gpa_replace(&x, apply_dense(&net->hidden, x));
    gpa_replace(&x, gpa_relu(x));
    gpa_replace(&x, apply_dense(&net->output, x));
    return gpa_argmax(x, GPA_AXES(1), 0);
}

/* What a step's parts share. It stays `sound` until one of them fails. */
typedef struct step {
    int64_t t;
    double rate;
    bool sound;
} step;

/* Moves a parameter against the gradient `g`, and releases `g`. */
static void adam(step *s, const parameter *p, gpa_array *g)
{
    double first = s->rate / (1 - pow(0.9, (double)s->t)),
           second = 1 / (1 - pow(0.999, (double)s->t));

    s->sound &= GPA_EXEC("m = 0.9 * m + 0.1 * g;"
                         "v = 0.999 * v + 0.001 * g * g;"
                         "w -= first * m / (sqrt(second * v) + 1e-8)",
                         p->w, p->m, p->v, g, first, second) == GPA_OK;
    gpa_release(g);
}

/* What a block's backward pass needs. */
typedef struct trace {
    gpa_array *input, *convolved, *mean, *inverse_std, *choices, *output;
} trace;

static void block_forward(block *b, gpa_array *input, trace *t)
{
    *t = (trace){.input = input, .convolved = gpa_conv(input, b->filters.w, NULL, &same)};

    gpa_auto gpa_array *x =
        gpa_batch_norm_train(t->convolved, &b->mean, &b->variance, &b->gain.w, &b->bias.w, MOMENTUM,
                             EPS, &t->mean, &t->inverse_std);
    gpa_replace(&x, gpa_relu(x));
    t->output = gpa_max_pool(x, &halve, &t->choices);
}

/* Turns `*grad` into that of the block's input, or into NULL for the first, and frees the trace. */
static void block_backward(step *s, block *b, trace *t, bool first, gpa_array **grad)
{
    gpa_array *z = t->convolved, *w = b->filters.w, *dz = NULL, *gain = NULL, *bias = NULL;

    /* Only the pooled elements have a gradient, so relu's slope is needed only for them. */
    gpa_replace(grad, gpa_relu_backward(*grad, t->output));
    gpa_release(t->output);
    gpa_replace(grad, gpa_max_pool_backward(*grad, t->choices, gpa_ndim(z), gpa_shape(z), &halve));
    gpa_release(t->choices);
    gpa_batch_norm_train_backward(*grad, z, t->mean, t->inverse_std, &b->gain.w, &dz, &gain, &bias);
    gpa_replace(grad, dz);
    gpa_release(z);
    gpa_release(t->mean);
    gpa_release(t->inverse_std);

    gpa_array *filters =
        gpa_conv_backward_weight(*grad, t->input, gpa_ndim(w), gpa_shape(w), &same);
    gpa_replace(grad, first ? NULL
                            : gpa_conv_backward_input(*grad, w, gpa_ndim(t->input),
                                                      gpa_shape(t->input), &same));
    adam(s, &b->filters, filters);
    adam(s, &b->gain, gain);
    adam(s, &b->bias, bias);
}

/* Turns `*grad` into that of the layer's input, `x`. */
static void dense_backward(step *s, const dense *d, gpa_array *x, gpa_array **grad)
{
    gpa_auto gpa_array *g = *grad;
    gpa_array *weights = d->weights.w;

    *grad = GPA_EXPR("g @ weights.T", g, weights);
    gpa_replace(grad, gpa_reshape(*grad, gpa_ndim(x), gpa_shape(x)));
    adam(s, &d->weights, GPA_EXPR("x.reshape(x.shape[0], -1).T @ g", x, g));
    adam(s, &d->bias, gpa_sum(g, GPA_AXES(0), 0));
}

/* Trains the dense layers, and returns the gradient of their input. */
static gpa_array *learn_head(step *s, network *net, gpa_array *x, gpa_array *labels, gpa_rng *rng,
                             gpa_array *loss)
{
    gpa_auto gpa_array *h = apply_dense(&net->hidden, x), *kept = NULL, *one = gpa_float(1);

    gpa_replace(&h, gpa_relu(h));
    gpa_replace(&h, gpa_dropout(rng, h, DROPOUT, &kept));
    gpa_auto gpa_array *logits = apply_dense(&net->output, h);
    gpa_auto gpa_array *sum = gpa_cross_entropy(logits, labels, NULL, GPA_NONE, 0, GPA_LOSS_SUM);
    s->sound &= gpa_add_assign(loss, sum) == GPA_OK && gpa_evaluate(1, &loss) == GPA_OK;

    gpa_array *grad =
        gpa_cross_entropy_backward(one, logits, labels, NULL, GPA_NONE, 0, GPA_LOSS_MEAN);
    dense_backward(s, &net->output, h, &grad);
    gpa_replace(&grad, gpa_dropout_backward(grad, kept, DROPOUT));
    gpa_replace(&grad, gpa_relu_backward(grad, h));
    dense_backward(s, &net->hidden, x, &grad);
    return grad;
}

/* The updates would otherwise wait, and keep their gradients, until each weight is next read. */
static bool apply_updates(const network *net)
{
    gpa_array *all[ENTRIES];

    for (int i = 0; i < net->count; i++)
        all[i] = *net->entries[i].array;
    return gpa_evaluate(net->count, all) == GPA_OK;
}

bool learn(network *net, gpa_array *images, gpa_array *labels, double rate, gpa_rng *rng,
           gpa_array *loss)
{
    step s = {++net->steps, rate, true};
    trace traces[BLOCKS];

    for (int i = 0; i < BLOCKS; i++)
        block_forward(&net->blocks[i], i == 0 ? images : traces[i - 1].output, &traces[i]);
    gpa_array *grad = learn_head(&s, net, traces[BLOCKS - 1].output, labels, rng, loss);
    for (int i = BLOCKS - 1; i >= 0; i--)
        block_backward(&s, &net->blocks[i], &traces[i], i == 0, &grad);
    return s.sound && apply_updates(net);
}
