#include "peaks/gemm/gemm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "suite.hpp"

namespace peakline::suite {
namespace {

// Matrix units cut off where others round, and add f8 products in fewer bits than an f32 has.
constexpr auto gemm_types = std::to_array<GemmType>({
    {"f32", 4, 24, 8, 0x1p-23},
    {"f64", 8, 53, 11, 0x1p-52},
    {"tf32", 4, 11, 8, 0x1p-23},
    {"f16", 2, 11, 5, 0x1p-23},
    {"bf16", 2, 8, 8, 0x1p-23},
    {"f8", 1, 4, 4, 0x1p-21},
    {"i8", 1, 7, 0, 0},
});

constexpr std::size_t order_step = 16;  // matrix units take no less

std::size_t product_bytes(const GemmType& type) { return std::max<std::size_t>(type.bytes, 4); }

/// Element `index` of `a`, and after them those of `b`: any integer of the type, or a number in
/// [-1, 1) with as many random bits as the type holds. Zeros would draw less power, and run faster.
double factor_at(const GemmType& type, std::size_t index) {
  const auto range = static_cast<double>(std::uint64_t{1} << type.precision);
  const auto whole =
      static_cast<double>(static_cast<std::int64_t>(random_bits(index)) >> (63 - type.precision));
  return type.exponent_bits == 0 ? whole : whole / range;
}

/// The bits of `value` in a type of one or two bytes that holds it exactly, as a normal number.
Word narrow_bits(const GemmType& type, double value) {
  if (type.exponent_bits == 0 || value == 0) {
    return static_cast<Word>(static_cast<std::int32_t>(value));
  }
  const int fraction_bits = type.precision - 1;
  const Word change_of_bias = 128 - (1U << (type.exponent_bits - 1));
  const Word size = std::bit_cast<Word>(static_cast<float>(std::abs(value)));
  return Word{value < 0} << (type.exponent_bits + fraction_bits) |
         (size - (change_of_bias << 23U)) >> (23 - fraction_bits);
}

Span<const std::byte> random_factor(Case& setup, const GemmType& type, std::size_t count,
                                    std::size_t first) {
  const auto value_at = [&](std::size_t index) { return factor_at(type, first + index); };
  const auto bits_at = [&](std::size_t index) { return narrow_bits(type, value_at(index)); };
  using Bytes = Span<const std::byte>;
  switch (type.bytes) {
    case 1: return Bytes(setup.input<std::uint8_t>(count, bits_at).bytes());
    case 2: return Bytes(setup.input<std::uint16_t>(count, bits_at).bytes());
    case 4: return Bytes(setup.input<float>(count, value_at).bytes());
    default: return Bytes(setup.input<double>(count, value_at).bytes());
  }
}

Blas blas_for(Case& setup, const GemmType& type) {
  const DeviceInfo& device = setup.device();
  if constexpr (has_cuda) {
    if (device.backend == Backend::cuda) {
      return load_cublas(setup);
    }
  }
  if (type.name != "f32" && type.name != "f64") {
    throw Unsupported(fmt::format("{} is measured only on CUDA's matrix units", type.name));
  }
  if (type.name == "f64" && !device.has_f64) {
    throw Unsupported(device.id + " offers no f64 arithmetic");
  }
  return device.backend == Backend::cpu ? load_openblas() : load_clblast();
}

/// The least power of two whose product, of zeros, takes long enough to show the peak.
std::size_t order_to_fill(const Case& setup, const Blas& blas, const GemmType& type) {
  const bool is_cpu = setup.device().is_cpu;
  const double enough_seconds = is_cpu ? 10e-3 : 1e-3;
  const std::size_t room = large_bytes(setup.device());
  constexpr std::size_t largest = 8192;
  std::size_t n = is_cpu ? 256 : 2048;
  for (; n < largest && 4 * n * n * product_bytes(type) <= room; n *= 2) {
    const Buffer<std::byte> zeros(setup.stream().device(), n * n * type.bytes);
    const Buffer<std::byte> c(setup.stream().device(), n * n * product_bytes(type));
    fill_bytes(setup.stream(), zeros, 0);
    if (setup.time(blas.plan({type, n, zeros, zeros, c})) >= enough_seconds) {
      break;
    }
  }
  return n;
}

double sign_at(std::size_t index) { return (random_bits(~index) >> 63U) == 0 ? 1 : -1; }

/// Freivalds's test: each row of the product, summed with random signs, is the same row of `b`
/// times the signed sum of the rows of `a`.
template <class T>
Mismatch check_product(Stream& stream, const Product& product) {
  const GemmType& type = product.type;
  const std::size_t n = product.n;
  std::vector<double> signed_rows(n);
  cpu::parallel_for(n, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t k = first; k < last; ++k) {
        signed_rows[k] += sign_at(i) * factor_at(type, i * n + k);
      }
    }
  });
  const Buffer<T> on_host(Device("cpu"), n * n);
  const std::span<T> c(on_host.data(), n * n);
  download(stream, Span<T>(product.c.bytes()), c);
  std::vector<double> errors(n);
  cpu::parallel_for(n, [&](std::size_t first, std::size_t last) {
    for (std::size_t j = first; j < last; ++j) {
      for (std::size_t i = 0; i < n; ++i) {
        errors[j] += sign_at(i) * static_cast<double>(c[j * n + i]) -
                     signed_rows[i] * factor_at(type, (n + j) * n + i);
      }
    }
  });
  // An element is about sqrt(n) / 3 and takes n roundings, and random signs sum n such errors to
  // sqrt(n) of them. Twice that is allowed.
  const double tolerance = 2 * type.roundoff * static_cast<double>(n * n) / 3;
  for (std::size_t j = 0; j < n; ++j) {
    if (const bool is_near = std::abs(errors[j]) <= tolerance; !is_near) {
      return fmt::format("the signed sum of row {} is off by {:.3g}, and may be by {:.3g}", j,
                         errors[j], tolerance);
    }
  }
  return std::nullopt;
}

std::vector<Value> gemm_type_names() {
  std::vector<Value> names;
  names.reserve(gemm_types.size());
  for (const GemmType& type : gemm_types) {
    names.emplace_back(std::string(type.name));
  }
  return names;
}

std::vector<Value> default_gemm_types(const DeviceInfo& device, Effort effort) {
  std::vector<Value> names = gemm_type_names();
  if (effort == Effort::quick || device.backend != Backend::cuda) {
    names.resize(effort == Effort::quick ? 1 : 2);
  }
  return names;
}

CaseList brief_gemms(const DeviceInfo& device, Effort effort) {
  // CLBlast compiles for longer than the other peaks take together.
  if (effort == Effort::quick || device.backend == Backend::opencl) {
    return {};
  }
  return device.is_cpu ? CaseList{{"f32"}} : CaseList{{"f64"}, {"f16"}};
}

}  // namespace

Gemm::Gemm(Case& setup) {
  const GemmType& type = *std::ranges::find(gemm_types, setup.text("type"), &GemmType::name);
  const Blas blas = blas_for(setup, type);
  const std::size_t n =
      setup.has("n") ? setup.size("n") / order_step * order_step : order_to_fill(setup, blas, type);
  product = {.type = type,
             .n = n,
             .a = random_factor(setup, type, n * n, 0),
             .b = random_factor(setup, type, n * n, n * n),
             .c = setup.output<std::byte>(n * n * product_bytes(type))};
  multiply = blas.plan(product);
  setup.counter("n", static_cast<std::int64_t>(n));
  setup.counter("library_version", blas.version);
  setup.remark(fmt::format("n = {}", n));
}

Work Gemm::work() const {
  const double flops = 2 * std::pow(static_cast<double>(product.n), 3);
  return {.amount = flops,
          .bytes_read = static_cast<double>(product.a.size() + product.b.size()),
          .bytes_written = static_cast<double>(product.c.size()),
          .flops = flops,
          .flop_type = std::string(product.type.name),
          .suits_matrix_units = true};
}

Mismatch Gemm::check(Stream& stream) const {
  if (product.type.exponent_bits == 0) {
    return check_product<std::int32_t>(stream, product);
  }
  return product.type.bytes == 8 ? check_product<double>(stream, product)
                                 : check_product<float>(stream, product);
}

void register_gemm(Registry& registry) {
  registry.benchmark<Gemm>("peak.gemm")
      .summary("A product of random matrices by the vendor's BLAS; with n unset, a large one")
      .counts("2 flops a multiply-add", "FLOP/s")
      .is_peak()
      .axis(Axis::choices("type", gemm_type_names()).defaults(default_gemm_types))
      .axis(Axis::integers("n").within(order_step, 32768))
      .brief_cases(brief_gemms);
  for (const auto& [library, backend] : {std::pair{"openblas", Backend::cpu},
                                         {"cublas", Backend::cuda},
                                         {"clblast", Backend::opencl}}) {
    if (has_cuda || backend != Backend::cuda) {
      registry.implement<Gemm>({.name = library, .backend = backend},
                               [](Gemm& job, Stream& stream) { job.multiply(stream); });
    }
  }
}

}  // namespace peakline::suite
