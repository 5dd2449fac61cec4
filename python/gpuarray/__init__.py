"""NumPy's arrays on CUDA, OpenCL and the CPU, run as fused kernels: `import gpuarray as np`."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING
from typing import Any as _Any

from gpuarray import _loader  # noqa: F401 (it explains a failure to import the next)

# isort: split
from gpuarray import _core, _dtypes, _missing, _ndarray, _ufunc
from gpuarray._apply import *
from gpuarray._bits import *
from gpuarray._brackets import *
from gpuarray._calculus import *
from gpuarray._composed import *
from gpuarray._config import *
from gpuarray._constants import *
from gpuarray._convert import *
from gpuarray._coordinates import *
from gpuarray._creation import *
from gpuarray._custom import *
from gpuarray._device import *
from gpuarray._editing import *
from gpuarray._einsum import *
from gpuarray._errors import *
from gpuarray._errstate import *
from gpuarray._events import *
from gpuarray._files import *
from gpuarray._flat import *
from gpuarray._foreign import *
from gpuarray._grids import *
from gpuarray._histograms import *
from gpuarray._indexing import *
from gpuarray._inspection import API_VERSIONS as _API_VERSIONS
from gpuarray._inspection import __array_namespace_info__ as __array_namespace_info__
from gpuarray._joining import *
from gpuarray._log import *
from gpuarray._manipulation import *
from gpuarray._masks import *
from gpuarray._math import *
from gpuarray._matrices import *
from gpuarray._memory import *
from gpuarray._nanfunctions import *
from gpuarray._ndarray import *
from gpuarray._operations import *
from gpuarray._pad import *
from gpuarray._poly1d import *
from gpuarray._polyfit import *
from gpuarray._polynomials import *
from gpuarray._printing import *
from gpuarray._products import *
from gpuarray._profile import *
from gpuarray._promotion import *
from gpuarray._quantiles import *
from gpuarray._ranges import *
from gpuarray._reductions import *
from gpuarray._repeating import *
from gpuarray._scans import *
from gpuarray._sets import *
from gpuarray._sorting import *
from gpuarray._statistics import *
from gpuarray._ufunc import *
from gpuarray._vectorize import *
from gpuarray._windows import *

__version__ = _core.version()
__array_api_version__ = _API_VERSIONS[-1]

_missing.explain_attributes(_ndarray.ndarray)
_missing.explain_attributes(_ufunc.ufunc)

# Imported on first use, to keep `import gpuarray` quick.
_SUBMODULES = (
    *("cache", "distributed", "emath", "exceptions", "fft", "lib"),
    *("linalg", "nn", "random", "testing", "typing"),
)

# Type checkers would take any name for an attribute if they saw __getattr__.
if TYPE_CHECKING:
    bfloat16: type
else:

    def __getattr__(name: str) -> _Any:
        if name in _SUBMODULES:
            return _import_module(f"gpuarray.{name}")
        if name == "bfloat16":
            return _dtypes.by_name(name).type
        raise _missing.missing_name(name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_SUBMODULES})
