// Follows blocks.inl and one_lane.inl.

/// Hashes messages of any lengths: a lane whose message ends takes the next at once.
class Relay {
 public:
  explicit Relay(const Batch& batch) : batch_(batch) { rows_.fill(copies_[0].data()); }

  void add(std::size_t index) {
    std::uint64_t first = index * batch_.length;
    std::uint64_t last = first + batch_.length;
    if (batch_.offsets != nullptr) {
      last = std::min<std::uint64_t>(batch_.offsets[index + 1], batch_.size);
      first = std::min(batch_.offsets[index], last);
    }
    frontier_ = last;
    while (free_count_ == 0) {
      advance(0, chains);
    }
    const std::size_t lane = free_[--free_count_];
    jobs_[lane] = {.at = first, .last = last, .digest = batch_.digests + index};
    lane_of(bits_low_, lane) = static_cast<uint32_t>((last - first) << 3U);
    lane_of(bits_high_, lane) = static_cast<uint32_t>((last - first) >> 29U);
    for (std::size_t i = 0; i < 4; ++i) {
      state_of(lane, i) = md5_initial[i];
    }
  }

  void finish() {
    while (free_count_ != width) {
      const auto first = std::ranges::find_if(jobs_, &Job::digest) - jobs_.begin();
      const auto last =
          jobs_.rend() - std::ranges::find_if(jobs_.rbegin(), jobs_.rend(), &Job::digest) - 1;
      if (first == last) {
        add_whole_blocks_alone(static_cast<std::size_t>(first));
      }
      // A lone chain is quicker by itself, which matters to a few long messages.
      const bool is_alone = first / lane_count == last / lane_count;
      for (const std::size_t free_before = free_count_; free_count_ == free_before;) {
        advance(is_alone ? static_cast<std::size_t>(first / lane_count) : 0, is_alone ? 1 : chains);
      }
    }
  }

 private:
  struct Job {
    std::uint64_t at;
    std::uint64_t last;
    Md5Digest* digest;  ///< null in a free lane
  };

  static uint32_t& lane_of(Word* words, std::size_t lane) {
    return reinterpret_cast<uint32_t*>(words)[lane];
  }

  uint32_t& state_of(std::size_t lane, std::size_t word) {
    return lane_of(&states_.words[lane / lane_count][word], lane % lane_count);
  }

  /// The block at `at`, or a copy of it where the batch's bytes end first.
  const std::uint8_t* row_at(std::uint64_t at, std::size_t lane) {
    if (at + 64 <= batch_.size) [[likely]] {
      batch_.prefetch(at + 128);
      return batch_.bytes + at;
    }
    if (at < batch_.size) {
      std::memcpy(copies_[lane].data(), batch_.bytes + at, batch_.size - at);
    }
    return copies_[lane].data();
  }

  void add_whole_blocks_alone(std::size_t lane) {
    Job& job = jobs_[lane];
    if (job.at + 64 > job.last) {
      return;
    }
    uint32_t state[4];
    for (std::size_t i = 0; i < 4; ++i) {
      state[i] = state_of(lane, i);
    }
    const std::size_t blocks = (job.last - job.at) / 64;
    one_lane::add_blocks(state, batch_.bytes + job.at, blocks);
    job.at += 64 * blocks;
    for (std::size_t i = 0; i < 4; ++i) {
      state_of(lane, i) = state[i];
    }
  }

  /// Takes a block of each message in one chain or in all, and frees the lanes whose last it is.
  void advance(std::size_t first_chain, std::size_t chain_count) {
    const std::size_t end_chain = first_chain + chain_count;
    Whole left[chains] = {};
    const std::size_t free_before = free_count_;
    std::size_t free_count = free_before;
    for (std::size_t lane = first_chain * lane_count; lane < end_chain * lane_count; ++lane) {
      if (Job& job = jobs_[lane]; job.digest != nullptr) {
        const auto bytes = std::min<std::int64_t>(static_cast<std::int64_t>(job.last - job.at), 64);
        reinterpret_cast<std::int32_t*>(left)[lane] = static_cast<std::int32_t>(bytes);
        rows_[lane] = row_at(job.at, lane);
        job.at += 64;
        free_[free_count] = lane;  // kept only if counted: a branch here would be a coin toss
        free_count += bytes < 56 ? 1 : 0;
      }
    }
    for (std::size_t chain = first_chain; chain < end_chain; ++chain) {
      load_block(rows_, chain, 0, 64, blocks_);
      if (any_lane(left[chain] < 64)) {
        md5_pad(blocks_.words[chain], left[chain], bits_low_[chain], bits_high_[chain]);
      }
    }
    if (chain_count == 1) {
      add_blocks<1>(&states_.words[first_chain], &blocks_.words[first_chain], batch_.bytes, 0);
    } else {
      // The messages to come follow the newest one.
      prefetched_ = std::clamp(prefetched_, frontier_, frontier_ + width * 1024);
      batch_.add_and_prefetch(states_, blocks_, prefetched_, 64);
      prefetched_ += width * 64;
    }
    for (std::size_t freed = free_before; freed < free_count; ++freed) {
      const std::size_t lane = free_[freed];
      std::uint8_t* digest = std::exchange(jobs_[lane].digest, nullptr)->data();
      for (std::size_t i = 0; i < 4; ++i) {
        std::memcpy(digest + 4 * i, &state_of(lane, i), 4);
      }
    }
    free_count_ = free_count;
  }

  static constexpr std::array<std::size_t, width> every_lane() {
    std::array<std::size_t, width> lanes{};
    std::iota(lanes.begin(), lanes.end(), 0);
    return lanes;
  }

  States states_{};
  Blocks blocks_{};
  Word bits_low_[chains] = {};
  Word bits_high_[chains] = {};
  Batch batch_;
  std::uint64_t frontier_ = 0;
  std::uint64_t prefetched_ = 0;
  Rows rows_{};
  std::array<Job, width> jobs_{};
  std::array<std::size_t, width> free_ = every_lane();
  std::size_t free_count_ = width;
  std::array<std::array<std::uint8_t, 64>, width> copies_{};
};
