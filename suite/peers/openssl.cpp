// OpenSSL 3 deprecates MD5_Init and its kin, but they are its fastest calls for short messages:
// EVP adds a provider's dispatch and an allocation to each.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/crypto.h>
#include <openssl/md5.h>

#include <peakline/cpu.hpp>
#include <peakline/detail/shared_library.hpp>

#include "md5/hash.hpp"
#include "peers/peer.hpp"

namespace peakline::suite {
namespace {

struct OpenSsl {
  detail::SharedLibrary library{"OpenSSL", {"libcrypto.so.3", "libcrypto.so.1.1"}};
  decltype(MD5_Init)* start = PEAKLINE_FUNCTION_OF(library, MD5_Init);
  decltype(MD5_Update)* add = PEAKLINE_FUNCTION_OF(library, MD5_Update);
  decltype(MD5_Final)* finish = PEAKLINE_FUNCTION_OF(library, MD5_Final);

  void hash(const Md5Batch& job, std::size_t first, std::size_t last) const {
    const std::uint8_t* bytes = job.bytes.data();
    const std::uint64_t* offsets = job.offsets.data();
    Md5Digest* digests = job.digests.data();
    const auto offset_of = [&](std::size_t i) {
      return offsets == nullptr ? i * job.length : offsets[i];
    };
    for (std::size_t i = first; i < last; ++i) {
      MD5_CTX context;
      start(&context);
      add(&context, bytes + offset_of(i), offset_of(i + 1) - offset_of(i));
      finish(digests[i].data(), &context);
    }
  }
};

auto prepare_openssl(const Md5Batch& job, Case& setup) {
  const OpenSsl openssl;
  setup.counter("library", PEAKLINE_FUNCTION_OF(openssl.library, OpenSSL_version)(OPENSSL_VERSION));
  return [openssl, &job](Stream& /*stream*/) {
    cpu::parallel_for(job.digests.size(),
                      [&](std::size_t first, std::size_t last) { openssl.hash(job, first, last); });
  };
}

}  // namespace
}  // namespace peakline::suite

void peakline_register(peakline::Registry& registry) {
  namespace suite = peakline::suite;
  registry.prepare<suite::Md5Batch>(
      suite::peer("openssl", peakline::Backend::cpu, OPENSSL_VERSION_TEXT), suite::prepare_openssl);
}
