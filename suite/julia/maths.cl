// A GPU's native functions are its fast instructions. A CPU's compiler may call them lane by lane.

#define round_down floor
#if LANES == 1
#define inverse_root native_rsqrt
#define logarithm native_log
#define quotient native_divide
#else
#define inverse_root rsqrt
#define logarithm log
#define quotient(a, b) ((a) / (b))
#endif
