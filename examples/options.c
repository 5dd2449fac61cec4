#include "options.h"

#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* The build gives the full path, so that the program runs from any folder. */
#ifndef EXAMPLE_DATA
#define EXAMPLE_DATA "data"
#endif

typedef struct program {
    const char *name, *summary;
    int64_t epochs, batch;
    bool has_checkpoints;
} program;

static const program classifier = {"classifier", "a network with one hidden layer", 20, 64, false};
static const program convnet = {"convnet", "a convolutional network", 5, 128, true};

static const program *running = &classifier;

/* Those for checkpoints come first, so that a program without any can start after them. */
#define CHECKPOINT_OPTIONS 2

static const struct option known[] = {
    {"checkpoint", required_argument, NULL, 'c'},
    {"resume", required_argument, NULL, 'u'},
    {"hidden", required_argument, NULL, 'n'},
    {"epochs", required_argument, NULL, 'e'},
    {"batch", required_argument, NULL, 'b'},
    {"rate", required_argument, NULL, 'r'},
    {"seed", required_argument, NULL, 's'},
    {"device", required_argument, NULL, 'd'},
    {"help", no_argument, NULL, 'h'},
    {NULL, 0, NULL, 0},
};

static void print_help(void)
{
    printf("Usage: %s [OPTION]... [FEATURES LABELS [TEST_FEATURES TEST_LABELS]]\n"
           "\n"
           "Trains %s, and prints its accuracy on test samples.\n"
           "\n"
           "The files are .npy. FEATURES has one sample at each index of its first axis.\n"
           "LABELS has each sample's class, a whole number from 0. Without test files, a\n"
           "random fifth of the samples is held out. Without any files, the samples are\n"
           "1797 handwritten digits of 8x8 pixels.\n"
           "\n"
           "  --hidden N      hidden units (128)\n"
           "  --epochs N      passes over the training samples (%d)\n"
           "  --batch N       samples in each step (%d)\n"
           "  --rate X        Adam's learning rate (0.002)\n"
           "  --seed N        for the shuffle and the first weights (0)\n"
           "  --device NAME   such as cpu, cuda or opencl ($GPUARRAY_DEVICE, or else auto)\n",
           running->name, running->summary, (int)running->epochs, (int)running->batch);
    if (running->has_checkpoints)
        puts("  --checkpoint F  save the network to the .npz file F after each epoch\n"
             "  --resume F      go on from such a file, until --epochs have been done in all");
}

bool complain(const char *format, ...)
{
    va_list arguments;

    fflush(stdout);
    fprintf(stderr, "%s: ", running->name);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}

static _Noreturn void exit_for_usage(void)
{
    fprintf(stderr, "Try '%s --help'.\n", running->name);
    exit(2);
}

static int64_t read_whole(const char *option, const char *text, int least)
{
    char *end;
    long long value = strtoll(text, &end, 10);

    if (end == text || *end || value < least || value > INT32_MAX) {
        complain("%s takes a whole number from %d to %d, not '%s'", option, least, INT32_MAX, text);
        exit_for_usage();
    }
    return value;
}

static double read_rate(const char *text)
{
    char *end;
    double value = strtod(text, &end);

    if (*end || !isfinite(value) || value <= 0) {
        complain("--rate takes a number above 0, not '%s'", text);
        exit_for_usage();
    }
    return value;
}

static void read_option(options *o, int letter, const char *value)
{
    switch (letter) {
    case 'n':
        o->hidden = read_whole("--hidden", value, 1);
        break;
    case 'e':
        o->epochs = read_whole("--epochs", value, 1);
        break;
    case 'b':
        o->batch = read_whole("--batch", value, 1);
        break;
    case 's':
        o->seed = (uint64_t)read_whole("--seed", value, 0);
        break;
    case 'r':
        o->rate = read_rate(value);
        break;
    case 'd':
        o->device = value;
        break;
    case 'c':
        o->checkpoint = value;
        break;
    case 'u':
        o->resume = value;
        break;
    case 'h':
        print_help();
        exit(0);
    default:
        exit_for_usage();
    }
}

options read_options(int argc, char **argv)
{
    options o = {.features = EXAMPLE_DATA "/digits-images.npy",
                 .labels = EXAMPLE_DATA "/digits-labels.npy",
                 .hidden = 128,
                 .epochs = running->epochs,
                 .batch = running->batch,
                 .rate = 0.002};
    const struct option *allowed = known + (running->has_checkpoints ? 0 : CHECKPOINT_OPTIONS);

    for (int letter; (letter = getopt_long(argc, argv, "h", allowed, NULL)) != -1;)
        read_option(&o, letter, optarg);

    int files = argc - optind;
    if (files != 0 && files != 2 && files != 4) {
        complain("give no files, two or four, not %d", files);
        exit_for_usage();
    }
    if (files >= 2) {
        o.features = argv[optind];
        o.labels = argv[optind + 1];
    }
    if (files == 4) {
        o.test_features = argv[optind + 2];
        o.test_labels = argv[optind + 3];
    }
    return o;
}

options read_convnet_options(int argc, char **argv)
{
    running = &convnet;
    return read_options(argc, argv);
}
