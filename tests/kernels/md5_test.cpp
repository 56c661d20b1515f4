#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>
#include <numeric>
#include <peakline/md5.hpp>

#include "md5/reference.hpp"
#include "support/elements.hpp"

namespace peakline::test {
namespace {

using ByteList = std::vector<std::uint8_t>;
using Offsets = std::vector<std::uint64_t>;
using Digests = std::vector<Md5Digest>;

Digests reference_digests(const ByteList& bytes, const Offsets& offsets) {
  Digests digests;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    digests.push_back(
        suite::ReferenceMd5::digest({bytes.data() + offsets[i], bytes.data() + offsets[i + 1]}));
  }
  return digests;
}

Offsets offsets_of(const Offsets& lengths) {
  Offsets offsets(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), offsets.begin() + 1);
  return offsets;
}

std::string in_hex(const Md5Digest& digest) { return fmt::format("{:02x}", fmt::join(digest, "")); }

class Md5 : public OnDevice {
 protected:
  /// The bytes end where their buffer does, so that a sanitizer sees a read past them. They and
  /// the digests start `skew` bytes into theirs.
  template <class Lengths>
  Digests hash(const ByteList& bytes, const Lengths& lengths, std::size_t count, std::size_t skew) {
    const Buffer<std::uint8_t> buffer(device(), skew + bytes.size());
    const Span<std::uint8_t> input = buffer.subspan(skew, bytes.size());
    upload(stream(), bytes, input);
    const Guarded<std::uint8_t> output(stream(), 16 * count, skew);
    md5(stream(), input, lengths, Span<Md5Digest>(output.span().bytes()));
    Digests digests(count);
    std::ranges::copy(output.read(), reinterpret_cast<std::uint8_t*>(digests.data()));
    return digests;
  }

  Digests hash(const ByteList& bytes, const Offsets& offsets, std::size_t skew = 0) {
    return hash(bytes, Guarded(stream(), offsets, skew).span(), offsets.size() - 1, skew);
  }

  void expect_reference(const Offsets& lengths, std::size_t skew) {
    const Offsets offsets = offsets_of(lengths);
    const ByteList bytes = exact_values<std::uint8_t>(offsets.back());
    EXPECT_EQ(hash(bytes, offsets, skew), reference_digests(bytes, offsets)) << "skew " << skew;
  }

  void expect_reference(std::size_t length, std::size_t count, std::size_t skew) {
    const ByteList bytes = exact_values<std::uint8_t>(length * count);
    EXPECT_EQ(hash(bytes, length, count, skew),
              reference_digests(bytes, offsets_of(Offsets(count, length))))
        << count << " messages of length " << length;
  }

  template <class Visit>
  void on_each_instruction_set(const Visit& visit) {
    if (device().backend() == Backend::cpu) {
      for_each_instruction_set(visit);
    } else {
      visit();
    }
  }
};
INSTANTIATE_TEST_SUITE_P(On, Md5, every_back_end(), back_end_name);

TEST_P(Md5, GivesWhatMd5sumPrints) {
  const std::vector<std::pair<std::size_t, std::string>> letters_and_digests{
      {0, "d41d8cd98f00b204e9800998ecf8427e"},  {1, "0cc175b9c0f1b6a831c399e269772661"},
      {55, "ef1772b6dff9a122358552954ad0df65"}, {56, "3b0c8ac703f828b04c6c197006d17218"},
      {64, "014842d480b571495a4a0363793f7367"}, {1000, "cabe45dcc9ae5b66ba86600cca6b8ba8"}};
  for (const auto& [length, expected] : letters_and_digests) {
    const ByteList bytes(length, 'a');
    EXPECT_EQ(in_hex(hash(bytes, {0, length})[0]), expected);
    EXPECT_EQ(in_hex(hash(bytes, length, 1, 0)[0]), expected);
    EXPECT_EQ(in_hex(suite::ReferenceMd5::digest(bytes)), expected);
  }
}

TEST_P(Md5, HashesEveryLengthAtEveryAlignment) {
  Offsets lengths(200);
  std::iota(lengths.begin(), lengths.end(), 0);
  on_each_instruction_set([&] {
    for (std::size_t skew = 0; skew < 16; ++skew) {
      expect_reference(lengths, skew);
      std::ranges::reverse(lengths);
    }
  });
}

TEST_P(Md5, HashesMessagesOfOneLength) {
  on_each_instruction_set([&] {
    for (std::size_t length = 0; length <= 130; ++length) {
      expect_reference(length, 81, length / 4 % 16);
    }
    expect_reference(4099, 66, 0);
  });
}

TEST_P(Md5, HashesAnyNumberOfMessages) {
  for (const std::size_t count : {0U, 1U, 15U, 16U, 17U, 24U, 25U, 64U, 127U, 128U, 129U, 9001U}) {
    expect_reference(20, count, 0);
    expect_reference(Offsets(count, 20), 0);
  }
}

TEST_P(Md5, HashesShortMessagesBesideLongOnes) {
  EXPECT_TRUE(rc::check([&] {
    Offsets lengths(any_under(100));
    for (std::uint64_t& length : lengths) {
      length = any_under(any_under(20) == 0 ? 3000 : 130);
    }
    const std::size_t skew = any_under(16);
    on_each_instruction_set([&] { expect_reference(lengths, skew); });
    RC_ASSERT(!HasFailure());
  }));
}

TEST_P(Md5, TakesOffsetsPastTheEndAsTheEndAndReversedOnesAsEmpty) {
  const ByteList bytes = exact_values<std::uint8_t>(100);
  const auto digest = [&](std::size_t first, std::size_t last) {
    return reference_digests(bytes, {first, last})[0];
  };
  EXPECT_THAT(hash(bytes, {30, 101, std::numeric_limits<std::uint64_t>::max(), 20, 10, 90}),
              testing::ElementsAre(digest(30, 100), digest(0, 0), digest(0, 0), digest(0, 0),
                                   digest(10, 90)));
}

TEST_P(Md5, CountsTheBitsOfAMessagePast512MiB) {
  if (!wants_large_tests()) {
    GTEST_SKIP() << "set PEAKLINE_LARGE_TESTS to hash 512 MiB in one lane";
  }
  const Buffer<std::uint8_t> zeros(device(), (std::size_t{1} << 29U) + 1);
  const Buffer<Md5Digest> digest(device(), 1);
  fill_bytes(stream(), zeros, 0);
  md5(stream(), zeros, zeros.size(), digest);
  EXPECT_EQ(in_hex(download(stream(), digest)[0]), "ea3b62c6b93cb3625a1fd76777985f5a");
}

TEST_P(Md5, RefusesSizesThatDisagreeAndOverlaps) {
  const Buffer<std::uint8_t> bytes(device(), 32);
  const Buffer<std::uint64_t> offsets(device(), 2);
  const Buffer<Md5Digest> digests(device(), 2);
  expect_error<InvalidArgument>([&] { md5(stream(), bytes, offsets, digests); },
                                "2 digests need 3 offsets, not 2");
  expect_error<InvalidArgument>([&] { md5(stream(), bytes, 15, digests); },
                                "32 bytes are not 2 messages of length 15");
  expect_error<InvalidArgument>(
      [&] { md5(stream(), bytes, (std::size_t{1} << 63U) + 16, digests); }, "32 bytes are not");
  expect_error<InvalidArgument>([&] { md5(stream(), bytes, 16, Span<Md5Digest>(bytes.bytes())); },
                                "the bytes and the digests overlap");
}

}  // namespace
}  // namespace peakline::test
