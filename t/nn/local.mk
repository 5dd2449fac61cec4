check_LTLIBRARIES += t/nn/libnn.la
t_nn_libnn_la_SOURCES = t/nn/common.c t/nn/common.h

C_TESTS += \
	t/nn/activation.t \
	t/nn/loss.t \
	t/nn/normalization.t \
	t/nn/passes.t \
	t/nn/pooling.t \
	t/nn/rescale.t

check_PROGRAMS += t/nn/compiles

NN_LDADD = t/nn/libnn.la $(LDADD)
t_nn_activation_t_LDADD = $(NN_LDADD)
t_nn_compiles_LDADD = $(NN_LDADD)
t_nn_loss_t_LDADD = $(NN_LDADD)
t_nn_normalization_t_LDADD = $(NN_LDADD)
t_nn_passes_t_LDADD = $(NN_LDADD)
t_nn_pooling_t_LDADD = $(NN_LDADD)
t_nn_rescale_t_LDADD = $(NN_LDADD)

SHELL_TESTS += \
	t/nn/convnet.sh \
	t/nn/nvrtc.sh
MORE_TESTS += t/nn/pooling_as_gpu.sh
