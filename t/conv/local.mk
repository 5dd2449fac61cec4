# Convolution.
check_LTLIBRARIES += t/conv/libreference.la
t_conv_libreference_la_SOURCES = t/conv/reference.c t/conv/reference.h

C_TESTS += t/conv/values.t

CONV_LDADD = t/conv/libreference.la $(LDADD)
t_conv_values_t_LDADD = $(CONV_LDADD)
