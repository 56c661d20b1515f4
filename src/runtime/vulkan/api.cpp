#include "runtime/vulkan/api.hpp"

#include <fmt/format.h>

#include <peakline/detail/shared_library.hpp>
#include <peakline/error.hpp>

namespace peakline::detail::vulkan {
namespace {

Api load_api() {
  const SharedLibrary loader("the Vulkan loader", {"libvulkan.so.1"});
  const auto find =
      loader.function<std::remove_pointer_t<PFN_vkGetInstanceProcAddr>>("vkGetInstanceProcAddr");
  const auto create_instance =
      loader.function<std::remove_pointer_t<PFN_vkCreateInstance>>("vkCreateInstance");
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Peakline",
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  Api api;
  const VkResult result = create_instance(&info, nullptr, &api.instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
    throw Unsupported("the Vulkan loader found no driver");
  }
  check(result, "starting the loader");
  const auto require = [&](const char* name) {
    const PFN_vkVoidFunction function = find(api.instance, name);
    if (function == nullptr) {
      throw Unsupported(fmt::format("no Vulkan driver here traces rays: none has {}", name));
    }
    return function;
  };
#define PEAKLINE_LOAD(name) api.name = reinterpret_cast<PFN_vk##name>(require("vk" #name));
  PEAKLINE_VULKAN_FUNCTIONS(PEAKLINE_LOAD)
#undef PEAKLINE_LOAD
  return api;
}

}  // namespace

const Api& vk() {
  static const Api api = load_api();
  return api;
}

void check(VkResult result, std::string_view doing) {
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY ||
      result == VK_ERROR_TOO_MANY_OBJECTS) {
    throw OutOfMemory(fmt::format("Vulkan ran out of memory while {}", doing));
  }
  if (result == VK_ERROR_DEVICE_LOST) {
    throw DeviceError(fmt::format("the Vulkan device was lost while {}", doing));
  }
  if (result != VK_SUCCESS) {
    throw DeviceError(
        fmt::format("Vulkan failed while {}: VkResult {}", doing, static_cast<int>(result)));
  }
}

}  // namespace peakline::detail::vulkan
