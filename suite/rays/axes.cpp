#include "rays/axes.hpp"

#include "rays/models.hpp"
#include "sizes.hpp"

namespace peakline::suite {

Axis model_axis() {
  return Axis::strings("model", {"tokamak"}).identified_by([](const Value& name) -> Value {
    return named_model(std::get<std::string>(name)).hash();
  });
}

Axis volume_axis() {
  return Axis::integers("volume", {2}).within(1, std::numeric_limits<std::int32_t>::max());
}

Axis count_axis(std::string name, const QueryCounts& counts) {
  return Axis::integers(std::move(name))
      .within(1, 0x1p48)
      .defaults([=](const DeviceInfo& device, Effort effort) -> std::vector<Value> {
        if (effort == Effort::quick || (effort == Effort::normal && has_few_threads(device))) {
          return {counts.quick};
        }
        const std::size_t room = std::min(device.memory_bytes / 2, device.largest_buffer_bytes);
        if (device.is_cpu || static_cast<std::size_t>(counts.large) * counts.bytes_each > room) {
          return {counts.common};
        }
        return {counts.common, counts.large};
      });
}

}  // namespace peakline::suite
