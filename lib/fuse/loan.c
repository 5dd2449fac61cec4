/* Lending storages' memory to work that the engine does not plan. */
#include "config.h"

#include "fuse/evaluate.h"

/* It needs the context's lock. */
static gpa_status lend(gpi_storage *storage, gpi_loan_purpose purpose, bool verified,
                       gpi_loan *loan)
{
    gpa_context *context = storage->context;
    gpi_value *value = gpi_value_pin(storage->value);

    gpa_status status = gpi_evaluate_one(context, value);
    if (status == GPA_OK && verified)
        status = gpi_taint_report(context, &value->taint);
    if (status == GPA_OK && purpose != GPI_TO_READ)
        status = gpi_prepare_to_change(context, value);
    if (status == GPA_OK) {
        *loan = (gpi_loan){context, value, value->buffer ? value->buffer->memory : NULL};
        if (purpose == GPI_TO_EXPORT && !storage->exported)
            storage->exported = value->exported = true;
    } else {
        gpi_value_unpin(context, value);
    }
    return status;
}

gpa_status gpi_storage_borrow(gpi_storage *storage, gpi_loan_purpose purpose, gpi_loan *loan)
{
    gpa_status status = gpi_context_check(storage->context);
    if (status != GPA_OK)
        return status;

    gpi_lock(storage->context);
    status = lend(storage, purpose, purpose != GPI_TO_WRITE, loan);
    gpi_unlock(storage->context);
    return status;
}

gpa_status gpi_storage_borrow_all(int count, gpi_storage *const *storages, int nread,
                                  gpi_loan *loans)
{
    gpa_context *context = storages[0]->context;
    bool pending = false;
    int lent = 0;

    gpa_status status = gpi_context_check(context);
    if (status != GPA_OK)
        return status;
    gpi_lock(context);
    for (int i = 0; i < count; i++)
        pending |= storages[i]->value->pending;
    if (pending) {
        gpi_unlock(context);
        status = gpi_storage_evaluate(context, count, storages);
        gpi_lock(context);
    }
    while (status == GPA_OK && lent < count) {
        status =
            lend(storages[lent], lent < nread ? GPI_TO_READ : GPI_TO_WRITE, false, &loans[lent]);
        lent += status == GPA_OK;
    }
    for (int to = nread; status == GPA_OK && to < count && gpi_any_taint(context); to++)
        for (int from = 0; from < count; from++)
            gpi_taint_spread(context, &loans[to].value->taint, &loans[from].value->taint);
    gpi_unlock(context);
    if (status != GPA_OK)
        gpi_storage_return_all(lent, loans);
    return status;
}

void gpi_storage_overwritten(int count, const gpi_loan *loans)
{
    const gpi_loan *last = &loans[count - 1];

    gpi_lock(last->context);
    gpi_taint_clear(&last->value->taint);
    for (const gpi_loan *loan = loans; loan < last; loan++)
        gpi_taint_spread(last->context, &last->value->taint, &loan->value->taint);
    gpi_unlock(last->context);
}

void gpi_storage_return_all(int count, gpi_loan *loans)
{
    gpa_context *locked = NULL;

    while (count > 0) {
        gpi_loan *loan = &loans[--count];
        if (!loan->value)
            continue;
        if (locked && locked != loan->context)
            gpi_unlock(locked);
        if (locked != loan->context)
            gpi_lock(locked = loan->context);
        gpi_value_unpin(locked, loan->value);
        loan->value = NULL;
    }
    if (locked)
        gpi_unlock(locked);
}

void gpi_storage_return(gpi_loan *loan)
{
    gpi_storage_return_all(1, loan);
}

gpa_status gpi_storage_verify(gpi_storage *storage)
{
    gpi_loan loan = {0};

    gpa_status status = gpi_storage_borrow(storage, GPI_TO_READ, &loan);
    gpi_storage_return(&loan);
    return status;
}

/* It takes no lock: once a storage is exported, its value and that one's memory stay. */
bool gpi_storages_may_share(gpi_storage *a, gpi_storage *b)
{
    return a == b ||
           (a->exported && b->exported && gpi_values_may_alias(a->context, a->value, b->value));
}
