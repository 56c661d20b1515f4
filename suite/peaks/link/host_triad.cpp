#include "peaks/link/host_triad.hpp"

#include "peaks/bandwidth/bandwidth.hpp"
#include "suite.hpp"

namespace peakline::suite {
namespace {

Span<float> as_floats(Span<Word> words) { return Span<float>(words.bytes()); }

/// Chunks take turns in a few lanes, so that one goes up while another is added or comes down.
class StreamedTriad {
 public:
  StreamedTriad(HostTriad& job, Case& setup) : job_(&job), chunks_(job.output.size(), 8) {
    constexpr std::size_t lane_count = 3;
    const std::size_t length = chunks_.length();
    while (lanes_.size() < lane_count) {
      Lane lane{.stream = Stream(setup.stream().device()),
                .first = setup.output<Word>(length),
                .second = setup.output<Word>(length),
                .output = setup.output<Word>(length),
                .add = {}};
      // A short last chunk leaves the rest of the lane as it was, and adds that too.
      fill_bytes(setup.stream(), lane.first, 0);
      fill_bytes(setup.stream(), lane.second, 0);
      const auto first = as_floats(lane.first);
      const auto second = as_floats(lane.second);
      if (setup.device().backend == Backend::opencl) {
        lane.add = triad_opencl(setup, first, second, as_floats(lane.output));
      } else if constexpr (has_cuda) {
        lane.add = triad_cuda(first, second, as_floats(lane.output));
      }
      lanes_.push_back(std::move(lane));
    }
  }

  void operator()(Stream& stream) {
    Link& link = *job_->link;
    if (job_->host.is_pageable()) {
      stream.synchronize();  // or the driver would begin its staging while the clock is held
    }
    for (Lane& lane : lanes_) {
      link.order(stream, lane.stream);
    }
    for (std::size_t chunk = 0; chunk < chunks_.count(); ++chunk) {
      Lane& lane = lanes_[chunk % lanes_.size()];
      const Span<Word> output = chunks_.of(job_->output, chunk);
      link.copy(lane.stream, chunks_.of(job_->first, chunk), lane.first.subspan(0, output.size()));
      link.copy(lane.stream, chunks_.of(job_->second, chunk),
                lane.second.subspan(0, output.size()));
      lane.add(lane.stream);
      link.copy(lane.stream, lane.output.subspan(0, output.size()), output);
    }
    for (Lane& lane : lanes_) {
      link.order(lane.stream, stream);
    }
  }

 private:
  struct Lane {
    Stream stream;
    Span<Word> first;
    Span<Word> second;
    Span<Word> output;
    Call add;
  };

  HostTriad* job_;
  Chunks chunks_;
  std::vector<Lane> lanes_;
};

}  // namespace

HostTriad::HostTriad(Case& setup)
    : link(link_of(setup.stream())),
      host(setup, *link, setup.text("memory")),
      first(host.allocate(words_to_send(setup))),
      second(host.allocate(first.size())),
      output(host.output(first.size())) {
  cpu::parallel_for(first.size(), [a = as_floats(first).data(), b = as_floats(second).data()](
                                      std::size_t index, std::size_t last) {
    for (; index < last; ++index) {
      a[index] = Triad::first_at(index);
      b[index] = Triad::second_at(index);
    }
  });
}

Work HostTriad::work() const { return {.amount = 3.0 * static_cast<double>(output.size_bytes())}; }

Mismatch HostTriad::check(Stream& /*stream*/) const {
  return check_each(host.stream(), as_floats(output), Triad::output_at);
}

void register_host_triad(Registry& registry) {
  registry.benchmark<HostTriad>("peak.host_triad")
      .summary("a = b + 3c over f32 arrays that stream from the host and back")
      .counts("a byte across the link", "B/s")
      .is_peak()
      .axis(Axis::choices("memory", {"pinned", "pageable"}))
      .axis(Axis::powers_of_two("bytes", {24})
                .within(64, 0x1p40)
                .defaults(Effort::full,
                          Axis::powers_of_two({}, {16, 18, 20, 22, 24, 26}).spec().normal))
      .brief_cases([](const DeviceInfo& /*device*/, Effort effort) {
        return effort == Effort::quick ? CaseList{} : CaseList{{"pinned"}};
      });
  for (const Backend backend : built_backends()) {
    registry.prepare<HostTriad>(
        ours(backend), [](HostTriad& job, Case& setup) { return StreamedTriad(job, setup); });
  }
}

}  // namespace peakline::suite
