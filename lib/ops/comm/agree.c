/* Each pair of ranks has one ordered line, on which every operation that involves both starts with
 * an intent each way. So a collective that meets a send is noticed like any other difference. */
#include "config.h"

#include "ops/comm/agree.h"

#include "core/text.h"
#include "ops/comm/waiting.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int partner; /* For a message, what the other end does. */
    bool reduces, rooted;
} acts[GPI_ACT_COUNT] = {
    [GPI_ALL_REDUCE] = {.name = "all_reduce", .reduces = true},
    [GPI_REDUCE_TO_ROOT] = {.name = "reduce", .reduces = true, .rooted = true},
    [GPI_REDUCE_SCATTER] = {.name = "reduce_scatter", .reduces = true},
    [GPI_BROADCAST] = {.name = "broadcast", .rooted = true},
    [GPI_ALL_GATHER] = {.name = "all_gather"},
    [GPI_BARRIER] = {.name = "barrier"},
    [GPI_JOIN_ON_HOST] = {.name = "join without CUDA"},
    [GPI_JOIN_ON_CUDA] = {.name = "join on CUDA"},
    [GPI_SEND] = {.name = "send", .partner = GPI_RECEIVE},
    [GPI_RECEIVE] = {.name = "receive", .partner = GPI_SEND},
    [GPI_SEND_RECEIVE] = {.name = "send_receive", .partner = GPI_SEND_RECEIVE},
};

static const char *const op_names[GPI_COMM_OP_COUNT] = {"sum", "prod", "max", "min"};

typedef struct dialogue {
    int peer;
    gpi_intent said, heard;
} dialogue;

const char *gpi_act_name(int act)
{
    return acts[act].name;
}

gpi_form gpi_form_of(const gpa_array *x)
{
    gpi_form form = {.dtype = x ? x->dtype : GPA_NO_DTYPE, .ndim = x ? x->ndim : 0};

    for (int i = 0; i < form.ndim; i++)
        form.shape[i] = x->shape[i];
    return form;
}

bool gpi_forms_fit(const gpi_form *a, const gpi_form *b)
{
    return a->dtype == GPA_NO_DTYPE || b->dtype == GPA_NO_DTYPE || memcmp(a, b, sizeof *a) == 0;
}

static bool is_form(const gpi_form *form)
{
    return form->dtype >= GPA_NO_DTYPE && form->dtype < GPA_DTYPE_COUNT && form->ndim >= 0 &&
           form->ndim <= GPA_MAX_DIMS;
}

static bool is_intent(const gpi_intent *intent)
{
    return intent->act >= 0 && intent->act < GPI_ACT_COUNT && intent->op >= 0 &&
           intent->op < GPI_COMM_OP_COUNT && is_form(&intent->given) && is_form(&intent->wanted);
}

static bool are_matched(const gpi_intent *a, const gpi_intent *b)
{
    if (acts[a->act].partner)
        return b->act == acts[a->act].partner && gpi_forms_fit(&a->given, &b->wanted) &&
               gpi_forms_fit(&a->wanted, &b->given);
    return a->act == b->act && a->op == b->op && a->root == b->root &&
           gpi_forms_fit(&a->given, &b->given);
}

static void describe_form(gpi_text *text, const char *word, const gpi_form *form)
{
    if (form->dtype != GPA_NO_DTYPE)
        gpi_text_printf(text, " %s %s %s", word, gpi_dtypes[form->dtype].name,
                        gpi_format_shape(form->ndim, form->shape).text);
}

static void describe(gpi_text *text, int rank, const gpi_intent *intent)
{
    gpi_text_printf(text, "rank %d calls %s", rank, acts[intent->act].name);
    if (acts[intent->act].reduces)
        gpi_text_printf(text, " (%s)", op_names[intent->op]);
    describe_form(text, "of", &intent->given);
    describe_form(text, "into", &intent->wanted);
    if (acts[intent->act].rooted)
        gpi_text_printf(text, " with root %d", intent->root);
}

static gpa_status compare(const gpa_comm *comm, const dialogue *d)
{
    gpi_text text = {0};

    if (!is_intent(&d->heard))
        return gpi_fail(GPA_ERROR_PEER, "rank %d runs a different version of gpuarray", d->peer);
    if (are_matched(&d->said, &d->heard))
        return GPA_OK;
    describe(&text, comm->rank, &d->said);
    gpi_text_printf(&text, ", but ");
    describe(&text, d->peer, &d->heard);
    char *difference = gpi_text_finish(&text);
    gpi_fail(GPA_ERROR_PEER, "the ranks disagree: %s", difference ? difference : "");
    free(difference);
    return GPA_ERROR_PEER;
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): a transport that failed may still write to dialogues. */

/* A difference is reported before a peer's going, of which it is the likely cause. It frees the
 * dialogues, but first copies out the form that rank `giver` has, if that is among them. */
static gpa_status converse(gpa_comm *comm, int count, dialogue *dialogues, int giver,
                           gpi_form *form)
{
    gpi_message(*pairs)[2] = malloc(((size_t)count + 1) * sizeof *pairs);
    if (!pairs) {
        free(dialogues);
        return gpi_fail_host_memory();
    }
    for (int i = 0; i < count; i++) {
        dialogue *d = &dialogues[i];
        pairs[i][0] = (gpi_message){d->peer, true, &d->said, sizeof d->said, false};
        pairs[i][1] = (gpi_message){d->peer, false, &d->heard, sizeof d->heard, false};
    }
    gpa_status moved = gpi_comm_exchange(comm, &comm->control, GPI_FOR_ARRIVAL, 2 * count, *pairs);
    gpa_status status = GPA_OK;
    for (int i = 0; i < count && status == GPA_OK; i++) {
        if (pairs[i][1].done)
            status = compare(comm, &dialogues[i]);
        if (moved == GPA_OK && dialogues[i].peer == giver)
            *form = dialogues[i].heard.given;
    }
    free(pairs);
    if (moved == GPA_OK || !comm->control.transport->strands_memory)
        free(dialogues);
    return status != GPA_OK ? status : moved;
}

gpa_status gpi_agree_with_all(gpa_comm *comm, gpi_intent *intent)
{
    if (comm->size == 1)
        return GPA_OK;
    dialogue *dialogues = calloc((size_t)comm->size - 1, sizeof *dialogues);
    if (!dialogues)
        return gpi_fail_host_memory();
    for (int i = 0; i < comm->size - 1; i++) {
        dialogues[i].peer = i + (i >= comm->rank);
        dialogues[i].said = *intent;
        dialogues[i].said.wanted.dtype = GPA_NO_DTYPE;
    }
    return converse(comm, comm->size - 1, dialogues, intent->root, &intent->given);
}

gpa_status gpi_agree_in_pairs(gpa_comm *comm, int to, const gpi_form *given, int from,
                              gpi_form *wanted)
{
    const gpi_form any = gpi_form_of(NULL);
    dialogue *dialogues = calloc(2, sizeof *dialogues);
    int count = 0;

    if (!dialogues)
        return gpi_fail_host_memory();
    if (to >= 0)
        dialogues[count++] =
            (dialogue){to, .said = {to == from ? GPI_SEND_RECEIVE : GPI_SEND, .given = *given,
                                    .wanted = to == from ? *wanted : any}};
    if (from >= 0 && from != to)
        dialogues[count++] =
            (dialogue){from, .said = {GPI_RECEIVE, .given = any, .wanted = *wanted}};
    return converse(comm, count, dialogues, from, wanted);
}

/* NOLINTEND(clang-analyzer-unix.Malloc) */
