#include "cluster/coordinator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace peakline::detail {
namespace {

/// Open MPI kills a rank one second after it has asked it to stop.
constexpr double wait_after_stop = 0.4;

Order order_of(std::size_t rank, const std::vector<Assignment>& assignments) {
  Json plan = Json::array();
  for (const Assignment& assignment : assignments) {
    plan.push_back({{"device", assignment.device.id},
                    {"id", assignment.id},
                    {"round", assignment.round},
                    {"cpus", assignment.cpus}});
  }
  return {.line = to_line({{"rank", rank}, {"plan", plan}}), .rank = rank};
}

}  // namespace

Coordinator::Coordinator(std::size_t ranks, double patience)
    : patience_(patience), members_(ranks), gathering_(ranks) {}

void Coordinator::hear(const std::string& line, double now) {
  try {
    const Json report = Json::parse(line);
    const std::size_t rank = gathering_.hear(JsonView(report));
    Member& member = members_[rank];
    member.last_heard = now;
    member.is_lost = false;
    member.has_ended = member.has_ended || report.contains("end");
    is_called_off_ = is_called_off_ || report.contains("called_off");
    if (report.contains("offer")) {
      member.offer = {.host = gathering_.host_of(rank),
                      .devices = report.at("offer").get<std::vector<DeviceRecord>>(),
                      .cpus = report.at("cpus").get<std::vector<unsigned>>()};
    }
    if (report.contains("gate")) {
      member.gate = report.at("gate").get<Gate>();
    }
  } catch (const std::exception& error) {
    notices_.push_back(fmt::format("a rank's report is damaged: {}", error.what()));
  }
}

std::vector<Order> Coordinator::decide(double now) {
  find_the_lost(now);
  if (deadline_) {
    return {};
  }
  return has_assigned_ ? open_gate() : assign();
}

Order Coordinator::stop(double now) {
  deadline_ = now + wait_after_stop;
  return {.line = to_line({{"stop", true}}), .rank = std::nullopt};
}

bool Coordinator::is_complete() const { return std::ranges::none_of(members_, &Member::is_active); }
bool Coordinator::have_all_ended() const {
  return std::ranges::all_of(members_, &Member::has_ended);
}

void Coordinator::find_the_lost(double now) {
  // While rank 0 itself was suspended, it could hear no one.
  if (const double pause = now - std::exchange(last_look_, now); pause > patience_) {
    for (Member& member : members_) {
      member.last_heard = member.last_heard ? std::optional(now) : std::nullopt;
    }
  }
  for (std::size_t rank = 0; rank < members_.size(); ++rank) {
    Member& member = members_[rank];
    const double limit = member.last_heard ? *member.last_heard + patience_
                                           : std::max(patience_, least_wait_for_start);
    if (!member.is_active() || now <= std::min(limit, deadline_.value_or(limit))) {
      continue;
    }
    member.is_lost = true;
    if (!deadline_) {
      const std::string host = gathering_.host_of(rank);
      notices_.push_back(fmt::format("rank {}{} is silent; the others go on", rank,
                                     host.empty() ? "" : " on " + host));
    }
  }
}

std::vector<Order> Coordinator::assign() {
  if (std::ranges::any_of(members_,
                          [](const Member& one) { return one.is_active() && !one.offer; })) {
    return {};
  }
  has_assigned_ = true;
  std::vector<Offer> offers;
  offers.reserve(members_.size());
  for (Member& member : members_) {
    member.is_left_out = !member.is_active();
    offers.push_back(member.is_left_out || is_called_off_ ? Offer()
                                                          : member.offer.value_or(Offer()));
  }
  const auto assignments = assign_devices(offers);
  std::vector<Order> orders;
  std::size_t idle = 0;
  for (std::size_t rank = 0; rank < members_.size(); ++rank) {
    orders.push_back(order_of(rank, assignments[rank]));
    idle += assignments[rank].empty() && !offers[rank].devices.empty() ? 1 : 0;
  }
  if (idle != 0) {
    notices_.push_back(fmt::format(
        "{} of the {} ranks idle: their nodes have fewer GPUs than ranks", idle, members_.size()));
  }
  return orders;
}

std::vector<Order> Coordinator::open_gate() {
  std::optional<Gate> next;
  for (const Member& member : members_) {
    if (!member.is_active()) {
      continue;
    }
    if (member.gate <= opened_) {  // it is still at work
      return {};
    }
    next = next ? std::min(next, member.gate) : member.gate;
  }
  if (!next) {
    return {};
  }
  opened_ = next;
  return {{.line = to_line({{"open", *next}}), .rank = std::nullopt}};
}

}  // namespace peakline::detail
