noinst_PROGRAMS += examples/classifier examples/heat examples/hello examples/kmeans \
	examples/spectral_filter

examples_heat_LDADD = libgpuarray.la -lm
examples_hello_LDADD = libgpuarray.la
examples_kmeans_LDADD = libgpuarray.la
examples_spectral_filter_LDADD = libgpuarray.la

examples_classifier_SOURCES = \
	examples/classifier.c \
	examples/dataset.c \
	examples/dataset.h \
	examples/options.c \
	examples/options.h
examples_classifier_CPPFLAGS = $(AM_CPPFLAGS) -DEXAMPLE_DATA='"$(abs_top_srcdir)/examples/data"'
examples_classifier_LDADD = libgpuarray.la -lm

noinst_PROGRAMS += examples/convnet
examples_convnet_SOURCES = \
	examples/convnet.c \
	examples/convnet_checkpoint.c \
	examples/convnet_model.c \
	examples/convnet_model.h \
	examples/dataset.c \
	examples/dataset.h \
	examples/options.c \
	examples/options.h
examples_convnet_CPPFLAGS = $(examples_classifier_CPPFLAGS)
examples_convnet_LDADD = libgpuarray.la -lm

EXTRA_DIST += \
	examples/README.md \
	examples/data/README.md \
	examples/data/digits-images.npy \
	examples/data/digits-labels.npy \
	examples/idx-to-npy \
	examples/resnet.py
