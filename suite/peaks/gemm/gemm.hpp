#pragma once

// The product of two random square matrices by the back end's BLAS, which is loaded on first use.

#include <string_view>

#include "peaks/peaks.hpp"

namespace peakline::suite {

/// The type of the two factors. The product is f64 for f64, i32 for i8, and otherwise f32.
struct GemmType {
  std::string_view name;
  std::size_t bytes;
  int precision;      ///< significant bits
  int exponent_bits;  ///< 0 for an integer
  double roundoff;    ///< the relative error that one addition may make
};

/// c[j * n + i] is the dot product of row i of `a` and row j of `b`. In BLAS's terms that is
/// transposed times plain, the one form that matrix units take in every type.
struct Product {
  GemmType type;
  std::size_t n = 0;
  Span<const std::byte> a;
  Span<const std::byte> b;
  Span<std::byte> c;
};

/// The standard's constants, which CLBlast shares, so that the build needs neither library's
/// header.
namespace cblas {
inline constexpr int column_major = 102;
inline constexpr int plain = 111;
inline constexpr int transposed = 112;
}  // namespace cblas

struct Blas {
  std::string version;

  /// Throws Unsupported for a type that the library or the device lacks.
  std::function<Call(const Product&)> plan;
};

// Each throws Unsupported if the library is missing.
[[nodiscard]] Blas load_cublas(Case& setup);
[[nodiscard]] Blas load_openblas();
[[nodiscard]] Blas load_clblast();

struct Gemm {
  Product product;
  Call multiply;

  explicit Gemm(Case& setup);
  [[nodiscard]] Work work() const;
  [[nodiscard]] Mismatch check(Stream& stream) const;
};

}  // namespace peakline::suite
