"""CUDArray's interface on gpuarray, for programs that begin with `import cudarray as ca`.

Beside CUDArray's own names it has all of gpuarray's, with the same narrowing of dtypes.
"""

from typing import Any as _Any

import gpuarray as _gp
from cudarray import _array, _device, _dtypes
from cudarray import batch as batch
from cudarray import extra as extra
from cudarray import linalg as linalg
from cudarray import nnet as nnet
from cudarray import random as random
from cudarray._array import ndarray as ndarray
from cudarray.base import *
from cudarray.elementwise import *
from cudarray.linalg import dot as dot
from cudarray.linalg import inner as inner
from cudarray.linalg import matmul_shape as matmul_shape
from cudarray.nnet.conv import *
from cudarray.nnet.image import *
from cudarray.nnet.math import *
from cudarray.nnet.pool import *
from cudarray.nnet.special import *
from cudarray.reduction import *

__version__ = _gp.__version__

_device.choose()


def __getattr__(name: str) -> _Any:
    # These follow the current device, so they are never stored.
    if name in _dtypes.DEFAULTS:
        return _dtypes.default(name).type
    if name == "_backend":
        return "numpy" if _gp.get_device().backend == "cpu" else _gp.get_device().backend
    if name == "__all__":
        # bfloat16 is not listed, as it needs an optional package.
        return [name for name in __dir__() if not name.startswith("_")]
    return _array.borrow(_gp, name, globals())


def __dir__() -> list[str]:
    return sorted({*globals(), *_dtypes.DEFAULTS, *_array.public_names(_gp)})
