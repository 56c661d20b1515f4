#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <peakline/peakline.hpp>
#include <string>
#include <vector>

namespace peakline::test {

/// A test that runs on the device that its parameter names, or skips with the reason.
class OnDevice : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    try {
      stream_ = std::make_unique<Stream>(Device(GetParam()));
    } catch (const InvalidArgument& absence) {
      GTEST_SKIP() << absence.what();
    }
  }

  [[nodiscard]] Stream& stream() { return *stream_; }
  [[nodiscard]] Device device() const { return stream_->device(); }

  template <class T>
  [[nodiscard]] Buffer<T> on_device(const std::vector<T>& values) {
    Buffer<T> buffer(device(), values.size());
    upload(stream(), values, buffer);
    return buffer;
  }

  /// Calls `visit(T{})` for each element type that the device has.
  template <class Visit>
  void for_each_type(const Visit& visit) {
    const auto traced = [&](auto zero, const char* name) {
      SCOPED_TRACE(name);
      visit(zero);
    };
    traced(std::int32_t{}, "i32");
    traced(std::uint32_t{}, "u32");
    traced(std::int64_t{}, "i64");
    traced(std::uint64_t{}, "u64");
    traced(float{}, "f32");
    if (device().info().has_f64) {
      traced(double{}, "f64");
    }
  }

 private:
  std::unique_ptr<Stream> stream_;
};

inline auto every_back_end() { return testing::Values("cpu", "cuda:0", "opencl:0"); }

/// For what Vulkan offers too.
inline auto every_device() { return testing::Values("cpu", "cuda:0", "opencl:0", "vulkan:0"); }

inline std::string back_end_name(const testing::TestParamInfo<const char*>& info) {
  const std::string id = info.param;
  return id.substr(0, id.find(':'));
}

template <class Exception, class Call>
void expect_error(const Call& call, const std::string& cause) {
  EXPECT_THAT(call, testing::ThrowsMessage<Exception>(testing::HasSubstr(cause)));
}

}  // namespace peakline::test
