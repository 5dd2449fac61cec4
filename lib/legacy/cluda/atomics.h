/* The atomics of "cluda.h", which follow words.h. Each returns the old value. The last two letters
 * of a name are NumPy's for the type, and g or l for global or local memory. */

/* Defines a function that replaces `old` by `update`, by swapping the word that holds it. */
#define GA_ATOMIC(name, space, type, word, swap, update)                                           \
    GA_INLINE type name(volatile space type *p, type x)                                            \
    {                                                                                              \
        const ga_size inside = (ga_size)p % sizeof(word) / sizeof(type);                           \
        volatile space word *whole = (volatile space word *)(p - inside);                          \
        union {                                                                                    \
            word bits;                                                                             \
            type parts[sizeof(word) / sizeof(type)];                                               \
        } next;                                                                                    \
        word seen = *whole, expected;                                                              \
        type old;                                                                                  \
        do {                                                                                       \
            next.bits = expected = seen;                                                           \
            old = next.parts[inside];                                                              \
            next.parts[inside] = update;                                                           \
            seen = swap(whole, expected, next.bits);                                               \
        } while (seen != expected);                                                                \
        return old;                                                                                \
    }

#define GA_ATOMICS(stem, type, word, swap, update)                                                 \
    GA_ATOMIC(stem##g, GLOBAL_MEM, type, word, swap, update)                                       \
    GA_ATOMIC(stem##l, LOCAL_MEM_ARG, type, word, swap, update)

#define atom_add_ig(p, x) GA_ADD32(p, x)
#define atom_add_il(p, x) GA_ADD32(p, x)
#define atom_add_Ig(p, x) GA_ADD32(p, x)
#define atom_add_Il(p, x) GA_ADD32(p, x)
#define atom_xchg_ig(p, x) GA_EXCHANGE32(p, x)
#define atom_xchg_il(p, x) GA_EXCHANGE32(p, x)
#define atom_xchg_Ig(p, x) GA_EXCHANGE32(p, x)
#define atom_xchg_Il(p, x) GA_EXCHANGE32(p, x)
#define atom_xchg_fg(p, x) GA_EXCHANGE32(p, x)
#define atom_xchg_fl(p, x) GA_EXCHANGE32(p, x)

/* clang-format off */
GA_ATOMICS(atom_add_e, ga_half, ga_uint, GA_SWAP32,
           ga_float2half(ga_half2float(old) + ga_half2float(x)))
GA_ATOMICS(atom_xchg_e, ga_half, ga_uint, GA_SWAP32, x)
#ifndef atom_add_fg
GA_ATOMICS(atom_add_f, float, ga_uint, GA_SWAP32, old + x)
#endif

#ifdef GA_SWAP64
#define atom_add_lg(p, x) GA_ADD64(ga_long, p, x)
#define atom_add_ll(p, x) GA_ADD64(ga_long, p, x)
#define atom_add_Lg(p, x) GA_ADD64(ga_ulong, p, x)
#define atom_add_Ll(p, x) GA_ADD64(ga_ulong, p, x)
#define atom_xchg_lg(p, x) GA_EXCHANGE64(ga_long, p, x)
#define atom_xchg_ll(p, x) GA_EXCHANGE64(ga_long, p, x)
#define atom_xchg_Lg(p, x) GA_EXCHANGE64(ga_ulong, p, x)
#define atom_xchg_Ll(p, x) GA_EXCHANGE64(ga_ulong, p, x)
#ifdef ga_double
GA_ATOMICS(atom_xchg_d, double, ga_ulong, GA_SWAP64, x)
#ifndef atom_add_dg
GA_ATOMICS(atom_add_d, double, ga_ulong, GA_SWAP64, old + x)
#endif
#endif
#endif
/* clang-format on */
