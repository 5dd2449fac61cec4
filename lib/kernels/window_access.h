/* How window.h reads and writes: LANES neighbouring elements at a time, as one vector. */

#define widen_f32(x) (x)
#define widen_f64(x) (x)
#define narrow_f32(x) (x)
#define narrow_f64(x) (x)

#ifdef FIXED0
#define EACH_TAP UNROLL
#else
#define EACH_TAP
#endif

#ifdef CHOICE
typedef CHOICE choice;
#else
typedef u8 choice;
#endif

#define VECTOR(name, type, width)                                                                  \
    typedef struct __attribute__((                                                                 \
        aligned(sizeof(type) * (width) < 16 ? sizeof(type) * (width) : 16))) {                     \
        type e[width];                                                                             \
    } name

VECTOR(source_vector, SOURCE, LANES);
VECTOR(result_vector, RESULT, LANES *RUN);
VECTOR(choice_vector, choice, LANES *(BACKWARD ? 1 : RUN));

typedef struct {
    GLOBAL const SOURCE *source;
    GLOBAL const choice *choices;
    I source_offset, choices_offset; /* Apart, since an address then takes one instruction. */
} window_memory;

FN void F(load_values)(T *values, window_memory m, I at, int lanes)
{
    source_vector loaded = *(GLOBAL const source_vector *)(m.source + (m.source_offset + at));

    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = PASTE(widen_, SOURCE)(loaded.e[lane]);
}

FN void load_choices(i32 *places, window_memory m, I at, int lanes)
{
#if BACKWARD && defined CHOICE
    choice_vector loaded = *(GLOBAL const choice_vector *)(m.choices + (m.choices_offset + at));

    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        places[lane] = loaded.e[lane];
#endif
}
