/* From this size on, CUDA's sinf, cosf and tanf take a long path, which they inline at every use.
 * Making the same test first lets the compiler drop those copies for one call. That changes no
 * result, and sixteen cosines compile in 160 ms instead of 290. The preamble ends these macros. */
#define GPA_FAR_ANGLE 105615.0f

#define GPA_WITH_ONE_FAR_PATH(name)                                                                \
    OUTLINE float gpa_far_##name(float x)                                                          \
    {                                                                                              \
        return name(x);                                                                            \
    }                                                                                              \
    FN float gpa_any_##name(float x)                                                               \
    {                                                                                              \
        return fabsf(x) >= GPA_FAR_ANGLE ? gpa_far_##name(x) : name(x);                            \
    }

GPA_WITH_ONE_FAR_PATH(sinf)
GPA_WITH_ONE_FAR_PATH(cosf)
GPA_WITH_ONE_FAR_PATH(tanf)

#define sinf gpa_any_sinf
#define cosf gpa_any_cosf
#define tanf gpa_any_tanf
