# Convolution.
check_LTLIBRARIES += t/conv/libreference.la
t_conv_libreference_la_SOURCES = t/conv/reference.c t/conv/reference.h

C_TESTS += t/conv/arguments.t t/conv/gradients.t t/conv/memory.t t/conv/values.t
check_PROGRAMS += t/conv/compiles t/conv/plans
SHELL_TESTS += t/conv/nvrtc.sh t/conv/plans.sh t/conv/values_portable.sh t/conv/without_modules.sh
MORE_TESTS += t/conv/values_as_gpu.sh

CONV_LDADD = t/conv/libreference.la $(LDADD)
t_conv_compiles_LDADD = $(CONV_LDADD)
t_conv_gradients_t_LDADD = $(CONV_LDADD)
t_conv_memory_t_LDADD = $(CONV_LDADD)
t_conv_plans_LDADD = $(CONV_LDADD)
t_conv_values_t_LDADD = $(CONV_LDADD)
