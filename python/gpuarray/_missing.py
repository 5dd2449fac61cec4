"""The public names of NumPy, from 1.24 on, that gpuarray lacks, each with its reason."""

from typing import NoReturn


def _all(reason: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), reason)


def _replaced(**successors: str) -> dict[str, str]:
    return {name: f"NumPy 2 dropped it; use {other}" for name, other in successors.items()}


_DROPPED = "NumPy 2 dropped it"
_OWN = "it is about NumPy's own build, tests or internals"
_RECORDS = "devices have no structured dtypes; keep an array for each field"

_NUMPY = {
    **_all(
        "devices have no strings, bytes or Python objects as elements",
        "bytes_ char character flexible object_ str_ strings",
    ),
    "frompyfunc": "it gives arrays of objects; use vectorize() or ElementwiseKernel",
    **_all(
        "devices have no dates or durations; store them as int64",
        "busday_count busday_offset busdaycalendar datetime64 datetime_as_string datetime_data "
        "is_busday isnat timedelta64",
    ),
    **_all(_RECORDS, "fromregex rec recarray record void"),
    **_all(
        "devices have no float wider than float64", "clongdouble complex256 float128 longdouble"
    ),
    **_all("NumPy discourages the matrix class; use arrays and @", "asmatrix matlib matrix"),
    "bmat": "NumPy discourages the matrix class; use block()",
    "ma": "there are no masked arrays; keep a mask and pass it to where() or as `where=`",
    "memmap": "a device cannot page in a file; pass slices of a numpy.memmap to asarray()",
    "polynomial": "its classes are not implemented; there are polyfit(), polyval() and poly1d",
    **_all(
        "it hands out host memory element by element; use ndenumerate(), broadcast() or a kernel",
        "nditer nested_iters",
    ),
    "ctypeslib": "device memory has no ctypes view; use DLPack or __cuda_array_interface__",
    **_all("ufuncs use no buffers", "getbufsize setbufsize"),
    **_all("devices do not report floating-point errors", "geterrcall seterrcall"),
    **_all(
        "devices lack most of the dtypes that it lists; use __array_namespace_info__().dtypes()",
        "ScalarType dtypes sctypeDict",
    ),
    **_all(_OWN, "core distutils f2py test version"),
    "get_include": "pkg-config finds the C headers: pkg-config --cflags gpuarray",
    "info": "use help()",
    "show_runtime": "show_config() lists the devices and libraries in use",
    **_replaced(Inf="inf", Infinity="inf", infty="inf", PINF="inf", NINF="-inf"),
    **_replaced(NAN="nan", NaN="nan", PZERO="0.0", NZERO="-0.0"),
    **_replaced(float_="float64", cfloat="complex128", complex_="complex128"),
    **_replaced(singlecomplex="complex64", asfarray="asarray()", find_common_type="result_type()"),
    **_replaced(alltrue="all()", sometrue="any()", product="prod()", cumproduct="cumprod()"),
    **_replaced(in1d="isin()", msort="sort()", round_="round()", row_stack="vstack()"),
    **_replaced(trapz="trapezoid()", issubsctype="issubdtype()", math="Python's math"),
    **{
        name: f"NumPy 2 moved it; use exceptions.{name}"
        for name in (
            *("AxisError", "ComplexWarning", "ModuleDeprecationWarning", "RankWarning"),
            *("TooHardError", "VisibleDeprecationWarning"),
        )
    },
    **_all(
        _DROPPED,
        "ALLOW_THREADS BUFSIZE CLIP DataSource ERR_CALL ERR_DEFAULT ERR_IGNORE ERR_LOG ERR_PRINT "
        "ERR_RAISE ERR_WARN FLOATING_POINT_SUPPORT FPE_DIVIDEBYZERO FPE_INVALID FPE_OVERFLOW "
        "FPE_UNDERFLOW MAXDIMS MAY_SHARE_BOUNDS MAY_SHARE_EXACT RAISE SHIFT_DIVIDEBYZERO "
        "SHIFT_INVALID SHIFT_OVERFLOW SHIFT_UNDERFLOW Tester UFUNC_BUFSIZE_DEFAULT "
        "UFUNC_PYVALS_NAME WRAP add_docstring add_newdoc add_newdoc_ufunc byte_bounds cast "
        "chararray clongfloat compare_chararrays compat deprecate deprecate_with_doc disp "
        "fastCopyAndTranspose format_parser get_array_wrap geterrobj issctype issubclass_ "
        "kernel_version longcomplex longfloat lookfor mat maximum_sctype nbytes numarray "
        "obj2sctype oldnumeric recfromcsv recfromtxt safe_eval sctype2char sctypes "
        "set_numeric_ops set_string_function seterrobj source string_ tracemalloc_domain unicode_ "
        "use_hugepage who",
    ),
}

REASONS = {
    "numpy": _NUMPY,
    "numpy.linalg": _all(_OWN, "lapack_lite linalg test"),
    "numpy.fft": _all(_OWN, "helper test"),
    "numpy.ndarray": {
        **_all(
            "the host cannot address device memory; use asnumpy(), DLPack or "
            "__cuda_array_interface__",
            "ctypes data",
        ),
        **_all(_RECORDS, "getfield setfield"),
        "resize": "an array's shape never changes; gpuarray.resize() and pad() make a new one",
        **_replaced(itemset="a[index] = value", ptp="gpuarray.ptp()", tostring="tobytes()"),
        "newbyteorder": _DROPPED,
    },
    "numpy.ufunc": _all(
        "there is no table of loops, as kernels are made for the dtypes that they meet; "
        "use result_type(), or the dtype of a result, which costs no device work",
        "ntypes resolve_dtypes types",
    ),
}


def missing_name(name: str) -> AttributeError:
    """The error for `gpuarray.name`."""
    reason = f": {_NUMPY[name]}" if name in _NUMPY else ""
    return AttributeError(f"module 'gpuarray' has no attribute {name!r}{reason}")


class _Absent:
    """An attribute that is not there. A __getattr__ in its place would slow all the others."""

    def __init__(self, message: str) -> None:
        self._message = message

    def __get__(self, instance: object, owner: type | None = None) -> NoReturn:
        raise AttributeError(self._message)


def explain_attributes(cls: type) -> None:
    """Make each attribute that the class lacks raise an AttributeError with the reason."""
    for name, reason in REASONS[f"numpy.{cls.__name__}"].items():
        message = f"gpuarray.{cls.__name__} has no attribute {name!r}: {reason}"
        setattr(cls, name, _Absent(message))
