#include <iostream>
#include <peakline/buffer.hpp>
#include <peakline/copy.hpp>
#include <peakline/scan.hpp>

#if defined(NDEBUG) || defined(__OPTIMIZE__) || defined(_OPENMP) || defined(HWY_DISABLED_TARGETS)
#error "Peakline's flags reached a user's target"
#endif

int main() {
  using namespace peakline;
  int unused = 0.5;  // Peakline's own warnings would refuse this line
  const Device device("cpu");
  Stream stream(device);
  const Buffer<int> values(device, 3);
  upload(stream, std::vector{3, 1, 4}, values);
  scan(stream, values, values, ScanKind::inclusive);
  for (const int sum : download(stream, values)) {
    std::cout << sum << ' ';
  }
}
