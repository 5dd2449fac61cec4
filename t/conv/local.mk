# Convolution.
