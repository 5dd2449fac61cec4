"""NumPy's arrays on CUDA, OpenCL and the CPU, run as fused kernels: `import gpuarray as np`."""

from gpuarray import _loader  # noqa: F401 (it explains a failure to import the next)

# isort: split
from gpuarray import _core
from gpuarray._apply import *
from gpuarray._bits import *
from gpuarray._brackets import *
from gpuarray._convert import *
from gpuarray._coordinates import *
from gpuarray._creation import *
from gpuarray._device import *
from gpuarray._editing import *
from gpuarray._errors import *
from gpuarray._foreign import *
from gpuarray._grids import *
from gpuarray._indexing import *
from gpuarray._joining import *
from gpuarray._manipulation import *
from gpuarray._masks import *
from gpuarray._matrices import *
from gpuarray._ndarray import *
from gpuarray._pad import *
from gpuarray._ranges import *
from gpuarray._repeating import *
from gpuarray._windows import *

__version__ = _core.version()
