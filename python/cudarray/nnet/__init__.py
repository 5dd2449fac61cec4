"""CUDArray's neural-network operations. Images are (batch, channels, height, width)."""

from cudarray.nnet.conv import *
from cudarray.nnet.image import *
from cudarray.nnet.math import *
from cudarray.nnet.pool import *
from cudarray.nnet.special import *
