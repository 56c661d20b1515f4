#include <peakline/detail/tuned.hpp>
#include <utility>

#include "tuning/hook.hpp"
#include "tuning/saved_shapes.hpp"

namespace peakline::detail {
namespace {

const PickHook*& newest_hook() {
  thread_local const PickHook* hook = nullptr;
  return hook;
}

}  // namespace

PickHook::PickHook(std::function<void(Pick&)> see)
    : see_(std::move(see)), older_(std::exchange(newest_hook(), this)) {}

PickHook::~PickHook() { newest_hook() = older_; }

Tuned::Tuned(const Stream& stream, const Workload& workload) : workload_(workload) {
  // A thread seldom changes devices, and so seldom takes the lock. Devices are never closed.
  thread_local const DeviceInfo* last_device = nullptr;
  thread_local const SavedShapes* last_saved = nullptr;
  if (const DeviceInfo& device = stream.device().info(); &device != last_device) {
    last_saved = &SavedShapes::of(device);
    last_device = &device;
  }
  saved_ = last_saved;
}

unsigned Tuned::pick(std::string_view knob, unsigned built_in,
                     std::initializer_list<unsigned> values) const {
  if (saved_ == nullptr) {
    return built_in;
  }
  Pick pick{.workload = workload_,
            .knob = knob,
            .built_in = built_in,
            .values = values,
            .value = saved_->kernel_value(workload_, knob, values).value_or(built_in)};
  for (const PickHook* hook = newest_hook(); hook != nullptr; hook = hook->older_) {
    hook->see_(pick);
  }
  return pick.value;
}

}  // namespace peakline::detail
