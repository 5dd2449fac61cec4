/* The part of "cluda.h" that is CUDA's. Its names are those that kernels of the 0.7 API use. */

#define KERNEL extern "C" __global__
#define WITHIN_KERNEL extern "C" __device__
#define GA_INLINE static __device__ inline
#define GLOBAL_MEM
#define LOCAL_MEM __shared__
#define LOCAL_MEM_ARG
#define local_barrier() __syncthreads()
#define GA_DECL_SHARED_PARAM(type, name)
#define GA_DECL_SHARED_BODY(type, name) extern __shared__ type name[];
#define GA_WARP_SIZE warpSize

#define GA_ALONG_0(triple) triple.x
#define GA_ALONG_1(triple) triple.y
#define GA_ALONG_2(triple) triple.z
#define GA_ITEM(dim) GA_ALONG_##dim(threadIdx)
#define GA_ITEMS(dim) GA_ALONG_##dim(blockDim)
#define GA_GROUP(dim) GA_ALONG_##dim(blockIdx)
#define GA_GROUPS(dim) GA_ALONG_##dim(gridDim)

#define ga_byte signed char
#define ga_long long long
#define ga_ulong unsigned long long
#define ga_double double
#define ga_size size_t
#define ga_ssize ptrdiff_t

/* OpenCL C has these built in. */
#undef NAN
#undef INFINITY
#define NAN __int_as_float(0x7fc00000)
#define INFINITY __int_as_float(0x7f800000)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define MAXFLOAT 3.4028234663852886e38f
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476

#define GA_WIDEN(x, bits) asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits))
#define GA_NARROW(bits, x) asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x))

#define GA_ADD32 atomicAdd
#define GA_EXCHANGE32 atomicExch
#define GA_SWAP32(p, expected, x) atomicCAS((unsigned *)(p), expected, x)
#define GA_ADD64(type, p, x) ((type)atomicAdd((ga_ulong *)(p), (ga_ulong)(x)))
#define GA_EXCHANGE64(type, p, x) ((type)atomicExch((ga_ulong *)(p), (ga_ulong)(x)))
#define GA_SWAP64(p, expected, x) atomicCAS((ga_ulong *)(p), expected, x)

#define atom_add_fg(p, x) atomicAdd(p, x)
#define atom_add_fl(p, x) atomicAdd(p, x)
#if __CUDA_ARCH__ >= 600
#define atom_add_dg(p, x) atomicAdd(p, x)
#define atom_add_dl(p, x) atomicAdd(p, x)
#endif
