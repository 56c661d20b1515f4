#pragma once

#include <utility>

#include "runtime/vulkan/device.hpp"
#include "support/queries.hpp"

namespace peakline::test {

class Vulkan : public OnScene {
 protected:
  void TearDown() override {
    if (usual_.block_bytes != 0) {
      abilities() = usual_;
    }
  }

  /// Until the test ends, as if the device could do no more.
  void limit_to(const detail::vulkan::Abilities& small) {
    usual_ = std::exchange(abilities(), small);
  }

 private:
  detail::vulkan::Abilities& abilities() {
    return detail::vulkan::VulkanDevice::of(device()).abilities();
  }

  detail::vulkan::Abilities usual_{};
};

}  // namespace peakline::test
