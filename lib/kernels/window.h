/* The kernel of a window. It follows window_access.h and window_point.h.
 *
 * A work item takes STEPS items, a group apart. An item is LANES elements of the inner axis, if
 * INNER says that there is one, or else RUN points along the last axis. FIXED0 to FIXED2, if they
 * are defined, are each axis's size, stride, padding and dilation. */

/* Divides `*rest`, and returns the remainder. */
FN I peel(I *rest, window_length by)
{
    if (sizeof(I) == sizeof(idx)) {
        divisor narrow = {(idx)by.length, (idx)by.multiplier, (idx)by.shift};
        idx quotient = (idx)*rest, left = divide(&quotient, narrow);
        *rest = quotient;
        return left;
    }
    I left = *rest % (I)by.length;
    *rest /= (I)by.length;
    return left;
}

FN void fix(AXIS *x, I size, I stride, I padding, I dilation)
{
    x->size = size;
    x->stride = stride;
    x->padding = padding;
    x->dilation = dilation;
}

FN void compute(WINDOW *w, const window_arguments *a, window_memory m, I item,
                result_vector *results, choice_vector *choices)
{
    I lane = INNER ? peel(&item, a->grid[WINDOW_AXES]) * LANES : 0;
    I point[WINDOW_AXES], points = 1;

    UNROLL
    for (int d = WINDOW_AXES - 1; d >= 0; d--) {
        point[d] = d < WINDOW_AXES - AXES ? 0 : peel(&item, a->grid[d]);
        points *= BACKWARD ? w->axes[d].after : w->axes[d].before;
    }
    I image = item * points * w->inner + lane, first = point[WINDOW_AXES - 1] * RUN;

    /* The run's points then differ by constants, and share the loads of their common windows. */
    AXIS *last = &w->axes[WINDOW_AXES - 1];
    if (BACKWARD && w->unrolled && RUN % last->stride == 0) {
        last->passed = point[WINDOW_AXES - 1] * (RUN / last->stride);
        first = 0;
    }
    UNROLL
    for (int r = 0; r < RUN; r++) {
        T values[LANES];
        i32 places[LANES];
        point[WINDOW_AXES - 1] = first + r;
        F(window_point)(w, m, image, point, LANES, values, places);
        UNROLL
        for (int k = 0; k < LANES; k++) {
            results->e[r * LANES + k] = PASTE(narrow_, RESULT)(values[k]);
#if !BACKWARD
            choices->e[r * LANES + k] = (choice)places[k];
#endif
        }
    }
}

KERNEL(GROUP)
gpa_kernel(GLOBAL const SOURCE *source,
#ifdef CHOICE
           GLOBAL choice *choices,
#endif
           GLOBAL result_vector *result, const window_arguments a)
{
    WINDOW w = F(window_of)(&a, KIND, BACKWARD, AXES);
    window_memory m = {source, 0, (I)a.source_offset, (I)a.choices_offset};
    I first = (I)GROUP_ID * (GROUP * STEPS) + (I)ITEM_ID, items = (I)a.items, taken[STEPS];
    result_vector results[STEPS];
    choice_vector chosen[STEPS];

#ifdef CHOICE
    m.choices = choices;
#endif
#ifdef FIXED0
    fix(&w.axes[0], FIXED0);
    fix(&w.axes[1], FIXED1);
    fix(&w.axes[2], FIXED2);
    w.unrolled = 1;
#endif
    w.inner = INNER ? w.inner : 1;
    if (first >= items)
        return;

    /* Every load comes before any store, which might otherwise be taken to change it. A step past
     * the end repeats the first, since a branch round its store would draw its arithmetic in. */
    UNROLL
    for (int step = 0; step < STEPS; step++) {
        taken[step] = first + step * GROUP < items ? first + step * GROUP : first;
        compute(&w, &a, m, taken[step], &results[step], &chosen[step]);
    }
    UNROLL
    for (int step = 0; step < STEPS; step++) {
        result[taken[step]] = results[step];
#if !BACKWARD && defined CHOICE
        ((GLOBAL choice_vector *)choices)[taken[step]] = chosen[step];
#endif
    }
}
