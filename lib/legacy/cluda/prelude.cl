/* The part of "cluda.h" that is OpenCL's. source.c defines GA_WARP_SIZE. */

#define KERNEL __kernel
#define WITHIN_KERNEL
#define GA_INLINE static inline
#define GLOBAL_MEM __global
#define LOCAL_MEM __local
#define LOCAL_MEM_ARG __local
#define local_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define GA_DECL_SHARED_PARAM(type, name) , __local type *name
#define GA_DECL_SHARED_BODY(type, name)

#define GA_ITEM get_local_id
#define GA_ITEMS get_local_size
#define GA_GROUP get_group_id
#define GA_GROUPS get_num_groups

#define ga_byte char
#define ga_long long
#define ga_ulong ulong
#define ga_size ulong
#define ga_ssize long
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define ga_double double
#endif

#define GA_WIDEN(x, bits) x = vload_half(0, (const half *)&bits)
#define GA_NARROW(bits, x) vstore_half_rte(x, 0, (half *)&bits)

#define GA_ADD32 atomic_add
#define GA_EXCHANGE32 atomic_xchg
#define GA_SWAP32 atomic_cmpxchg
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define GA_ADD64(type, p, x) atom_add(p, (type)(x))
#define GA_EXCHANGE64(type, p, x) atom_xchg(p, (type)(x))
#define GA_SWAP64 atom_cmpxchg
#endif
