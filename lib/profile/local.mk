libgpuarray_la_SOURCES += \
	lib/profile/activity.c lib/profile/activity.h \
	lib/profile/control.c \
	lib/profile/describe.c lib/profile/describe.h \
	lib/profile/environment.c lib/profile/environment.h \
	lib/profile/record.c lib/profile/record.h \
	lib/profile/report.c \
	lib/profile/timeline.c lib/profile/timeline.h
