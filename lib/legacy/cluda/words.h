/* The part of "cluda.h" that CUDA and OpenCL share. It follows a prelude from this folder. */

#ifndef NULL
#define NULL ((void *)0)
#endif

#define LID_0 GA_ITEM(0)
#define LID_1 GA_ITEM(1)
#define LID_2 GA_ITEM(2)
#define LDIM_0 GA_ITEMS(0)
#define LDIM_1 GA_ITEMS(1)
#define LDIM_2 GA_ITEMS(2)
#define GID_0 GA_GROUP(0)
#define GID_1 GA_GROUP(1)
#define GID_2 GA_GROUP(2)
#define GDIM_0 GA_GROUPS(0)
#define GDIM_1 GA_GROUPS(1)
#define GDIM_2 GA_GROUPS(2)

#define ga_bool unsigned char
#define ga_ubyte unsigned char
#define ga_short short
#define ga_ushort unsigned short
#define ga_int int
#define ga_uint unsigned int
#define ga_float float

typedef struct ga_half {
    ga_ushort data;
} ga_half;

GA_INLINE float ga_half2float(ga_half h)
{
    float x;
    GA_WIDEN(x, h.data);
    return x;
}

GA_INLINE ga_half ga_float2half(float x)
{
    ga_half h;
    GA_NARROW(h.data, x);
    return h;
}
