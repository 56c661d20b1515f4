// A module as if it had been built against other headers.

#include <cstdlib>

extern "C" int peakline_module_interface() { return -1; }
extern "C" void peakline_register(void* /*registry*/) { std::abort(); }
