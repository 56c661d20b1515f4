#include "peaks/link/transfer.hpp"

#include <fmt/format.h>

#include <array>

#include "suite.hpp"

namespace peakline::suite {
namespace {

/// A driver stages pageable memory through pinned buffers on one thread. This does so on all of
/// them, filling or emptying one buffer while the link works on the other.
class StagedTransfer {
 public:
  StagedTransfer(Transfer& job, Case& setup)
      : job_(&job), chunks_(words_to_send(setup)), pinned_(setup, *job.link, "pinned") {
    for (std::size_t turn = 0; turn < 2; ++turn) {
      up_stages_.at(turn) = job.up.to.empty() ? Span<Word>() : pinned_.allocate(chunks_.length());
      down_stages_.at(turn) =
          job.down.to.empty() ? Span<Word>() : pinned_.allocate(chunks_.length());
    }
  }

  void operator()(Stream& stream) const {
    const Transfer::Leg& up = job_->up;
    const Transfer::Leg& down = job_->down;
    stream.synchronize();  // the host's share of the work must not begin while the clock is held
    for (std::size_t chunk = 0; chunk <= chunks_.count(); ++chunk) {
      const bool sends = chunk < chunks_.count() && !up.to.empty();
      if (sends) {
        copy_on_host(chunks_.of(up.from, chunk), stage(up_stages_, up, chunk));
      }
      stream.synchronize();
      job_->second_stream.synchronize();
      if (sends) {
        job_->link->copy(stream, stage(up_stages_, up, chunk), chunks_.of(up.to, chunk));
      }
      if (chunk < chunks_.count() && !down.to.empty()) {
        job_->link->copy(job_->second_stream, chunks_.of(down.from, chunk),
                         stage(down_stages_, down, chunk));
      }
      if (chunk > 0 && !down.to.empty()) {
        copy_on_host(stage(down_stages_, down, chunk - 1), chunks_.of(down.to, chunk - 1));
      }
    }
  }

 private:
  using Stages = std::array<Span<Word>, 2>;

  [[nodiscard]] Span<Word> stage(const Stages& stages, const Transfer::Leg& leg,
                                 std::size_t chunk) const {
    return stages.at(chunk % 2).subspan(0, chunks_.of(leg.to, chunk).size());
  }

  Transfer* job_;
  Chunks chunks_;
  FarMemory pinned_;
  Stages up_stages_;
  Stages down_stages_;
};

Call fastest_transfer(Transfer& job, Case& setup) {
  // With less, waking the threads costs more than they save.
  constexpr std::size_t least_to_share = 4 << 20;
  const bool is_large = setup.size("bytes") >= least_to_share;
  if (is_large && setup.device().is_cpu) {
    return [&job](Stream& stream) {
      for (const Transfer::Leg& leg : {job.up, job.down}) {
        if (!leg.to.empty()) {
          copy_mapped(stream, leg.from, leg.to);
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
