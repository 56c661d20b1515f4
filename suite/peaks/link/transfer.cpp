#include "peaks/link/transfer.hpp"

#include <fmt/format.h>

#include <future>
#include <mutex>

#include "suite.hpp"

namespace peakline::suite {
namespace {

/// A driver stages pageable memory through a pinned buffer on one thread. Here several threads each
/// stage chunks through a buffer of their own, and take turns at the link.
class StagedTransfer {
 public:
  StagedTransfer(Transfer& job, Case& setup)
      : job_(&job), chunks_(words_to_send(setup), 16), pinned_(setup, *job.link, "pinned") {
    // Not the library's team, which fills every core and would starve the driver's own threads.
    const unsigned threads = std::clamp(cpu::thread_count() / 2, 2U, 8U);
    while (stages_.size() < threads) {
      stages_.push_back(pinned_.allocate(chunks_.length()));
    }
  }

  void operator()(Stream& stream) {
    stream.synchronize();  // the host's share of the work must not begin while the clock is held
    std::vector<std::future<void>> threads;
    threads.reserve(stages_.size());
    for (std::size_t thread = 0; thread < stages_.size(); ++thread) {
      threads.push_back(std::async(std::launch::async, [&, thread] {
        for (std::size_t chunk = thread; chunk < chunks_.count(); chunk += stages_.size()) {
          move_chunk(stream, chunk, stages_[thread]);
        }
      }));
    }
    for (std::future<void>& thread : threads) {
      thread.get();
    }
  }

 private:
  void move_chunk(Stream& stream, std::size_t chunk, Span<Word> stage) {
    const auto send = [&](std::mutex& turn, Stream& on, Span<const Word> from, Span<Word> to) {
      const std::scoped_lock lock(turn);
      job_->link->copy(on, from, to);
      on.synchronize();
    };
    if (!job_->up.to.empty()) {
      const Span<const Word> from = chunks_.of(job_->up.from, chunk);
      std::copy_n(from.data(), from.size(), stage.data());
      send(uploading_, stream, stage.subspan(0, from.size()), chunks_.of(job_->up.to, chunk));
    }
    if (!job_->down.to.empty()) {
      const Span<Word> to = chunks_.of(job_->down.to, chunk);
      send(downloading_, job_->second_stream, chunks_.of(job_->down.from, chunk),
           stage.subspan(0, to.size()));
      std::copy_n(stage.data(), to.size(), to.data());
    }
  }

  Transfer* job_;
  Chunks chunks_;
  FarMemory pinned_;
  std::vector<Span<Word>> stages_;
  std::mutex uploading_;
  std::mutex downloading_;
};

Call fastest_transfer(Transfer& job, Case& setup) {
  // With less, waking the threads costs more than they save.
  constexpr std::size_t least_to_share = 4 << 20;
  const bool is_large = setup.size("bytes") >= least_to_share;
  if (is_large && setup.device().is_cpu) {
    return [&job, &setup](Stream& /*stream*/) {
      for (const Transfer::Leg& leg : {job.up, job.down}) {
        if (!leg.to.empty()) {
          copy_by_kernel(setup, leg.from, leg.to);
        }
      }
    };
  }
  if (is_large && job.far.is_pageable()) {
    return [staged = std::make_shared<StagedTransfer>(job, setup)](Stream& on) { (*staged)(on); };
  }
  return [&job](Stream& stream) { job.copy_plainly(stream); };
}

/// The host's two kinds of memory, and on CUDA every other GPU's.
std::vector<Value> far_memories(const DeviceInfo& device, Effort effort) {
  if (effort == Effort::quick) {
    return {"pinned"};
  }
  std::vector<Value> kinds{"pinned", "pageable"};
  if (device.backend == Backend::cuda) {
    for (const DeviceInfo& other : find_devices(Backend::cuda).devices) {
      if (other.id != device.id) {
        kinds.emplace_back(other.id);
      }
    }
  }
  return kinds;
}

Value known_memory(const Value& value) {
  const auto& kind = std::get<std::string>(value);
  if (kind != "pinned" && kind != "pageable" && !kind.starts_with("cuda:")) {
    throw InvalidArgument(fmt::format(
        "'{}' is no value of memory (pinned, pageable, or a GPU such as cuda:1)", kind));
  }
  return value;
}

CaseList brief_transfers(const DeviceInfo& device, Effort effort) {
  if (device.is_cpu) {
    return effort == Effort::quick ? CaseList{} : CaseList{{"upload", "pinned"}};
  }
  CaseList cases{{"download", "pinned"}, {"both", "pinned"}};
  for (const Value& kind : far_memories(device, effort)) {
    cases.push_back({"upload", kind});
  }
  return cases;
}

}  // namespace

Transfer::Transfer(Case& setup)
    : link(link_of(setup.stream())),
      far(setup, *link, setup.text("memory")),
      second_stream(setup.stream().device()) {
  const Span<const Word> on_device = setup.input<Word>(words_to_send(setup), word_at);
  const std::string direction = setup.text("direction");
  if (direction != "download") {
    const Span<Word> source = far.allocate(on_device.size());
    up = {.from = source, .to = setup.output<Word>(source.size())};
    link->copy(setup.stream(), on_device, source);
    setup.stream().synchronize();
  }
  if (direction != "upload") {
    down = {.from = on_device, .to = far.output(on_device.size())};
  }
}

// The link bounds these bytes, not the device's memory.
Work Transfer::work() const {
  return {.amount = static_cast<double>(up.to.size_bytes() + down.to.size_bytes())};
}

Mismatch Transfer::check(Stream& stream) const {
  if (const Mismatch wrong = up.to.empty() ? Mismatch() : check_each(stream, up.to, word_at)) {
    return "of the upload, " + *wrong;
  }
  if (const Mismatch wrong =
          down.to.empty() ? Mismatch() : check_each(far.stream(), down.to, word_at)) {
    return "of the download, " + *wrong;
  }
  return std::nullopt;
}

void register_transfer(Registry& registry) {
  const std::vector<Value> directions{"upload", "download", "both"};
  registry.benchmark<Transfer>("peak.transfer")
      .summary("Copies between the device and pinned or pageable host memory, or another GPU's")
      .counts("a byte across the link", "B/s")
      .is_peak()
      .axis(Axis::choices("direction", directions).defaults(Effort::normal, directions))
      .axis(Axis::strings("memory").defaults(far_memories).identified_by(known_memory))
      .axis(Axis::powers_of_two("bytes", {26})
                .within(64, 0x1p40)
                .defaults(Effort::full,
                          Axis::powers_of_two({}, {12, 16, 20, 22, 24, 26, 28}).spec().normal))
      .brief_cases(brief_transfers);
  for (const Backend backend : built_backends()) {
    registry.prepare<Transfer>(ours(backend), &fastest_transfer);
  }
}

}  // namespace peakline::suite
