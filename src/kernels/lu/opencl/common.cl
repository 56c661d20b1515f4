// T is the element type. SERIAL means groups of one work item, which runs each shared loop alone.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define GROUP_KERNEL(size) kernel __attribute__((reqd_work_group_size(size, 1, 1)))
#define FOR_SHARE(i, count, group) for (uint i = get_local_id(0); i < (count); i += (group))

// A CPU's compiler gains nothing from unrolled private arrays, and would take seconds over them.
#if SERIAL
#define UNROLL
#else
#define UNROLL _Pragma("unroll")
#endif

// As in LAPACK, a NaN is the pivot only if it lies on the diagonal.
T magnitude_of(T value, bool is_diagonal) {
  return is_diagonal && isnan(value) ? (T)INFINITY : fabs(value);
}

// A zero pivot leaves its column as it is, and a subnormal one may have no reciprocal.
T multiplier_of(T value, T pivot, T reciprocal) {
  if (fabs(pivot) < LEAST_NORMAL) {
    return pivot == 0 ? value : value / pivot;
  }
  return value * reciprocal;
}
