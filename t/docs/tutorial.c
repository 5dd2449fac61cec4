/* The tutorial's C program, as it stands in the manual. */
#include "t/docs/samples/tutorial-1.inc"
