"""The extension. The arguments of a row of its table are in src/functions."""

from collections.abc import Callable
from typing import Any, Self, TypeAlias, TypeVar

import numpy
from typing_extensions import disjoint_base

from gpuarray._device import Device
from gpuarray._ndarray import ndarray
from gpuarray._typing import ArrayLike, DeviceLike, DTypeLike

_T = TypeVar("_T")
_Array: TypeAlias = Callable[..., ndarray]
_Arrays: TypeAlias = Callable[..., tuple[ndarray, ...]]
_Nothing: TypeAlias = Callable[..., None]

hooks: dict[str, Callable[..., object]]

def use_class(cls: type[_T], /) -> type[_T]: ...

@disjoint_base
class Array:
    def __new__(cls, source: Array, /) -> Self: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def strides(self) -> tuple[int, ...]: ...
    @property
    def ndim(self) -> int: ...
    @property
    def size(self) -> int: ...
    @property
    def itemsize(self) -> int: ...
    @property
    def nbytes(self) -> int: ...
    @property
    def dtype(self) -> numpy.dtype[Any]: ...
    @property
    def device(self) -> Device: ...
    @property
    def T(self) -> ndarray: ...
    @property
    def mT(self) -> ndarray: ...
    @property
    def base(self) -> ndarray | None: ...
    @property
    def _is_scalar(self) -> bool: ...
    def _set_writable(self, wanted: bool, /) -> None: ...
    def _item(self) -> Any: ...
    def __len__(self) -> int: ...
    def __getitem__(self, key: Any, /) -> ndarray: ...
    def __setitem__(self, key: Any, value: ArrayLike, /) -> None: ...
    def __bool__(self) -> bool: ...
    def __int__(self) -> int: ...
    def __float__(self) -> float: ...
    def __index__(self) -> int: ...
    def __neg__(self) -> ndarray: ...
    def __pos__(self) -> ndarray: ...
    def __abs__(self) -> ndarray: ...
    def __invert__(self) -> ndarray: ...
    def __lt__(self, other: ArrayLike, /) -> ndarray: ...
    def __le__(self, other: ArrayLike, /) -> ndarray: ...
    def __gt__(self, other: ArrayLike, /) -> ndarray: ...
    def __ge__(self, other: ArrayLike, /) -> ndarray: ...
    def __eq__(self, other: ArrayLike, /) -> ndarray: ...  # type: ignore[override]
    def __ne__(self, other: ArrayLike, /) -> ndarray: ...  # type: ignore[override]
    def __add__(self, other: ArrayLike, /) -> ndarray: ...
    def __radd__(self, other: ArrayLike, /) -> ndarray: ...
    def __iadd__(self, other: ArrayLike, /) -> Self: ...
    def __sub__(self, other: ArrayLike, /) -> ndarray: ...
    def __rsub__(self, other: ArrayLike, /) -> ndarray: ...
    def __isub__(self, other: ArrayLike, /) -> Self: ...
    def __mul__(self, other: ArrayLike, /) -> ndarray: ...
    def __rmul__(self, other: ArrayLike, /) -> ndarray: ...
    def __imul__(self, other: ArrayLike, /) -> Self: ...
    def __truediv__(self, other: ArrayLike, /) -> ndarray: ...
    def __rtruediv__(self, other: ArrayLike, /) -> ndarray: ...
    def __itruediv__(self, other: ArrayLike, /) -> Self: ...
    def __floordiv__(self, other: ArrayLike, /) -> ndarray: ...
    def __rfloordiv__(self, other: ArrayLike, /) -> ndarray: ...
    def __ifloordiv__(self, other: ArrayLike, /) -> Self: ...
    def __mod__(self, other: ArrayLike, /) -> ndarray: ...
    def __rmod__(self, other: ArrayLike, /) -> ndarray: ...
    def __imod__(self, other: ArrayLike, /) -> Self: ...
    def __pow__(self, other: ArrayLike, mod: None = None, /) -> ndarray: ...
    def __rpow__(self, other: ArrayLike, mod: None = None, /) -> ndarray: ...
    def __ipow__(self, other: ArrayLike, /) -> Self: ...  # type: ignore[misc]
    def __lshift__(self, other: ArrayLike, /) -> ndarray: ...
    def __rlshift__(self, other: ArrayLike, /) -> ndarray: ...
    def __ilshift__(self, other: ArrayLike, /) -> Self: ...
    def __rshift__(self, other: ArrayLike, /) -> ndarray: ...
    def __rrshift__(self, other: ArrayLike, /) -> ndarray: ...
    def __irshift__(self, other: ArrayLike, /) -> Self: ...
    def __and__(self, other: ArrayLike, /) -> ndarray: ...
    def __rand__(self, other: ArrayLike, /) -> ndarray: ...
    def __iand__(self, other: ArrayLike, /) -> Self: ...
    def __or__(self, other: ArrayLike, /) -> ndarray: ...
    def __ror__(self, other: ArrayLike, /) -> ndarray: ...
    def __ior__(self, other: ArrayLike, /) -> Self: ...
    def __xor__(self, other: ArrayLike, /) -> ndarray: ...
    def __rxor__(self, other: ArrayLike, /) -> ndarray: ...
    def __ixor__(self, other: ArrayLike, /) -> Self: ...
    def __matmul__(self, other: ArrayLike, /) -> ndarray: ...
    def __divmod__(self, other: ArrayLike, /) -> tuple[ndarray, ndarray]: ...
    def __rmatmul__(self, other: ArrayLike, /) -> ndarray: ...
    def __rdivmod__(self, other: ArrayLike, /) -> tuple[ndarray, ndarray]: ...

@disjoint_base
class Context:
    def _info(self) -> tuple[Any, ...]: ...

@disjoint_base
class Elementwise:
    def __init__(self, operation: str | None, /) -> None: ...
    def __call__(self, *args: Any, **kwargs: Any) -> ndarray: ...
    def _apply(self, out: ndarray | None, /, *operands: ArrayLike) -> ndarray: ...

def upload(source: object, dtype: DTypeLike, device: DeviceLike, /) -> ndarray: ...
def download(x: Array, target: object, /) -> None: ...
def evaluate(*arrays: Array) -> None: ...
def synchronize(device: DeviceLike, /) -> None: ...
def event_wait(event: object, /) -> None: ...
def device_at(index: int, /) -> tuple[Any, ...] | None: ...
def module_at(index: int, /) -> tuple[Any, ...] | None: ...

# devices.def
version: Callable[[], str]
context_open: Callable[..., Device]
context_new: Callable[..., Device]
context_stream: Callable[..., int]
context_stat: Callable[..., int]
context_set_fusion: Callable[..., bool]
context_set_memory_limit: _Nothing
context_trim: _Nothing
promote_types: Callable[..., numpy.dtype[Any]]
cast_value: _Array
view_as: _Array
can_cast: Callable[..., bool]
to_device: _Array

# arrays.def
is_contiguous: Callable[..., bool]
is_fortran: Callable[..., bool]
is_writable: Callable[..., bool]
shares_storage: Callable[..., bool]
broadcast_arrays: _Arrays
empty: _Array
full: _Array
copy: _Array
astype: _Array
ascontiguous: _Array
reshape: _Array
permute_dims: _Array
broadcast_to: _Array
concat: _Array
stack: _Array
where: _Array
assign: _Nothing
apply_at: _Nothing
empty_like: _Array
full_like: _Array
arange: _Array
arange_int: _Array
linspace: _Array
eye: _Array
tril: _Array
triu: _Array
diag: _Array
moveaxis: _Array
swapaxes: _Array
flip: _Array
diagonal: _Array
expand_dims: _Array
squeeze: _Array
tile: _Array
repeat: _Array
repeat_each: _Array
roll: _Array
pad: _Array
pad_constant: _Array
take: _Array
take_along_axis: _Array
flatnonzero: _Array
put_along_axis: _Nothing
as_strided: _Array
reshape_view: _Array
may_share_memory: Callable[..., bool]
offset: Callable[..., int]

# statistics.def
sum: _Array
prod: _Array
min: _Array
max: _Array
argmin: _Array
argmax: _Array
any: _Array
all: _Array
mean: _Array
count_nonzero: _Array
var: _Array
std: _Array
cumulative_sum: _Array
cumulative_prod: _Array
nonzero: _Arrays
median: _Array
nanmedian: _Array
nanmin: _Array
nanmax: _Array
nanargmin: _Array
nanargmax: _Array
nanmean: _Array
nanvar: _Array
quantile: _Array
nanquantile: _Array
nancumsum: _Array
nancumprod: _Array
diff: _Array
sort: _Array
argsort: _Array
searchsorted: _Array
isin: _Array
bincount: _Array
histogram_bin_edges: _Array
histogram: _Array
top_k: _Arrays
unique_all: _Arrays

# linalg.def
matmul: _Array
matrix_power: _Array
tensordot: _Array
vecdot: _Array
outer: _Array
cross: _Array
trace: _Array
einsum: _Array
vector_norm: _Array
matrix_norm: _Array
cholesky: _Array
eigvalsh: _Array
eigvals: _Array
svdvals: _Array
solve: _Array
inv: _Array
det: _Array
pinv: _Array
matrix_rank: _Array
fft: _Array
ifft: _Array
rfft: _Array
irfft: _Array
hfft: _Array
ihfft: _Array
fftn: _Array
ifftn: _Array
rfftn: _Array
irfftn: _Array
fftfreq: _Array
rfftfreq: _Array
fftshift: _Array
ifftshift: _Array
qr: _Arrays
qr_r: _Array
eigh: _Arrays
eig: _Arrays
svd: _Arrays
slogdet: _Arrays
lstsq: _Arrays

# random.def
rng_load: Callable[..., object]
rng_save: Callable[..., bytes]
random_bits: _Array
random_integers: _Array
random_uniform: _Array
random_normal: _Array
random_exponential: _Array
random_gamma: _Array
random_poisson: _Array
random_permutation: _Array
random_shuffle: _Nothing
random_permuted: _Array
random_choice: _Array

# exchange.def, foreign.c, log.c and share.c
dlpack_context: Callable[..., Device]
export_memory: Callable[..., tuple[int, int]]
context_wait_stream: _Nothing
stream_wait_context: _Nothing
close_gate: _Nothing
dlpack_device: Callable[..., tuple[int, int]]
to_dlpack: Callable[..., object]
from_dlpack: _Array
wrap_memory: _Array
route_log: Callable[..., int]
event_record: Callable[..., object]
event_query: Callable[..., bool]
event_elapsed: Callable[..., float]
event_native: Callable[..., int]
context_wait_event: _Nothing
profile_start: Callable[..., object]
profile_stop: _Nothing
profile_count: Callable[..., int]
profile_label: Callable[..., tuple[str, str, int]]
profile_totals: Callable[..., tuple[int, int, float, float, float]]
profile_table: Callable[..., str]
profile_save: _Nothing
empty_pinned: _Array
is_pinned: Callable[..., bool]
copy_async: _Nothing
load: _Array
save: _Nothing
savez: _Nothing
npz_open: Callable[..., object]
npz_name: Callable[..., str | None]
npz_load: _Array
cache_path: Callable[[], str | None]
cache_set_path: _Nothing
cache_limit: Callable[[], int]
cache_usage: Callable[[], tuple[int, int]]
cache_clear: _Nothing
elementwise_kernel: Callable[..., object]
reduction_kernel: Callable[..., object]
whole_kernel: Callable[..., object]
native_kernel: Callable[..., object]
kernel_map: _Arrays
kernel_reduce: _Arrays
kernel_launch: _Nothing
kernel_limit: Callable[..., int]

# conv.def
conv: _Array
conv_backward_input: _Array
conv_backward_weight: _Array
conv_backward_bias: _Array
conv_transpose: _Array
conv_transpose_backward_input: _Array
conv_transpose_backward_weight: _Array

# nn.def
relu: _Array
relu_backward: _Array
sigmoid: _Array
sigmoid_backward: _Array
tanh_backward: _Array
softplus: _Array
softplus_backward: _Array
gelu: _Array
gelu_backward: _Array
softmax: _Array
softmax_backward: _Array
log_softmax: _Array
log_softmax_backward: _Array
dropout_backward: _Array
max_pool_backward: _Array
avg_pool: _Array
avg_pool_backward: _Array
rescale: _Array
rescale_backward: _Array
batch_norm: _Array
layer_norm: _Array
local_response_norm: _Array
local_response_norm_backward: _Array
cross_entropy: _Array
cross_entropy_backward: _Array
one_hot: _Array
# A result that was not asked for is None.
dropout: Callable[..., tuple[ndarray, Any]]
max_pool: Callable[..., tuple[ndarray, Any]]
batch_norm_train: Callable[..., tuple[ndarray, ndarray, ndarray]]
batch_norm_backward: Callable[..., tuple[Any, Any, Any]]
batch_norm_train_backward: Callable[..., tuple[Any, Any, Any]]
layer_norm_backward: Callable[..., tuple[Any, Any, Any]]

# comm.def
comm_id_new: Callable[[], bytes]
comm_local_rank: Callable[[], int]
comm_world: Callable[..., object]
comm_from_mpi: Callable[..., object]
comm_from_id: Callable[..., object]
comm_rank: Callable[..., int]
comm_size: Callable[..., int]
comm_transport: Callable[..., str]
comm_set_timeout: _Nothing
comm_abort: _Nothing
comm_barrier: _Nothing
comm_send: _Nothing
comm_all_reduce: _Array
comm_all_reduce_into: _Nothing
comm_reduce: _Array
comm_reduce_into: _Nothing
comm_broadcast: _Array
comm_broadcast_into: _Nothing
comm_all_gather: _Array
comm_all_gather_into: _Nothing
comm_reduce_scatter: _Array
comm_reduce_scatter_into: _Nothing
comm_receive: _Array
comm_receive_into: _Nothing
comm_send_receive: _Array
comm_send_receive_into: _Nothing
