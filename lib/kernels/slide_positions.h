/* Positions in the arrays of slide_arguments.h, in the type I. The arguments are named `a`. */

/* Divides `*rest`, which is not negative, and returns the remainder. Most strides are 1 or 2. */
FN I take(I *rest, i64 length)
{
    const I quotient = (I)length <= 2 ? *rest >> ((I)length - 1) : *rest / (I)length,
            left = *rest - quotient * (I)length;
    *rest = quotient;
    return left;
}

#define STEP(array, stride, count) ((I)a.array.stride * (count))
#define START(array, p, channels)                                                                  \
    (a.array.offset + STEP(array, image, p.image) + STEP(array, group, p.group) +                  \
     STEP(array, channels, p.channel))
#define ALONG(array, strides, at)                                                                  \
    (STEP(array, strides[0], at[0]) + STEP(array, strides[1], at[1]) +                             \
     STEP(array, strides[2], at[2]))
