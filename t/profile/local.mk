# Profiles, NVTX ranges, and compiling kernels together.
C_TESTS += t/profile/profile.t t/profile/together.t
SHELL_TESTS += t/profile/tools.sh
EXTRA_DIST += t/profile/injection.c
