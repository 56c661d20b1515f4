// The thread that keeps a rank's link.

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <utility>

#include "cluster/rank.hpp"
#include "harness/interrupt.hpp"

namespace peakline::detail {

void Rank::keep_link(Link& link) {
  constexpr std::chrono::milliseconds period_while_measuring{50};
  const double between_signs = std::min(settings_.patience / 5, 20.0);
  const Clock::time_point start = Clock::now();
  double last_sign = 0;
  double last_order = least_wait_for_start;
  change([](Shared& shared) { shared.is_linked = true; });
  while (true) {
    const double now = seconds_since(start);
    const bool is_time_for_sign = now - last_sign > between_signs;
    if (now - last_sign > settings_.patience) {
      last_order = std::max(last_order, now);  // it is this rank that has been away
    }
    if (is_time_for_sign) {
      last_sign = now;
      send(Json::object());
    }
    if (is_interrupted()) {
      end(rank_interrupted);  // at once: the other thread may be waiting for a worker to die
    }

    std::unique_lock lock(mutex_);
    const std::vector<std::string> outbox = std::exchange(shared_.outbox, {});
    const bool is_leaving = shared_.is_leaving;
    lock.unlock();
    for (const std::string& line : outbox) {
      link.send_report(line);
    }
    if (leads()) {
      lead(link, now, is_time_for_sign);
    }
    for (const std::string& line : link.take_orders()) {
      last_order = now;
      obey(line);
    }
    if (is_leaving) {
      part(link);
      return;
    }

    lock.lock();
    // Rank 0 can lose itself too, if the link is its spool and the disk is full.
    shared_.is_alone = leads() ? is_gathered_ : now - last_order > 2 * settings_.patience;
    const bool was_waiting = shared_.is_waiting;
    changed_.wait_for(lock,
                      was_waiting ? link.polling_period()
                                  : std::max(period_while_measuring, 5 * link.polling_period()),
                      [&] {
                        return !shared_.outbox.empty() || shared_.is_leaving ||
                               (shared_.is_waiting && !was_waiting);
                      });
  }
}

void Rank::lead(Link& link, double now, bool is_time_for_sign) {
  if (is_time_for_sign) {
    link.send_order(to_line(Json::object()), std::nullopt);
  }
  const std::vector<std::string> reports = link.take_reports();
  if (is_gathered_ || !coordinator_) {
    return;
  }
  for (const std::string& line : reports) {
    coordinator_->hear(line, now);
  }
  std::vector<Order> orders = coordinator_->decide(now);
  if (is_interrupted() && !std::exchange(has_ordered_stop_, true)) {
    orders.push_back(coordinator_->stop(now));
  }
  for (const Order& order : orders) {
    link.send_order(order.line, order.rank);
  }
  const std::vector<std::string> notices = coordinator_->take_notices();
  is_gathered_ = coordinator_->is_complete();
  may_close_ = coordinator_->have_all_ended() && !has_ordered_stop_;
  if (is_gathered_ || !notices.empty()) {
    change([&](Shared& shared) {
      shared.notices.insert(shared.notices.end(), notices.begin(), notices.end());
      shared.is_gathered = is_gathered_;
    });
  }
}

void Rank::obey(const std::string& line) {
  const Json order = Json::parse(line, nullptr, false);
  if (!order.is_object() || order.value("rank", launch_.rank) != launch_.rank) {
    return;
  }
  change([&](Shared& shared) {
    if (order.contains("plan")) {
      shared.plan = std::make_shared<const Json>(order.at("plan"));
    }
    if (order.contains("open")) {
      shared.opened = order.at("open").get<Gate>();
    }
    if (order.contains("dismissed")) {
      shared.is_dismissed = true;
      may_close_ = order.value("close", false);
    }
    const bool is_at_work = shared.plan != nullptr && !shared.has_ended;
    if (!is_interrupted() && is_at_work && (order.contains("stop") || shared.is_dismissed)) {
      kill(getpid(), SIGTERM);
    }
  });
}

void Rank::part(Link& link) {
  if (leads()) {
    link.send_order(to_line({{"dismissed", true}, {"close", may_close_}}), std::nullopt);
  }
  if (may_close_) {
    link.close();
    return;
  }
  // What has been sent goes only while the link is looked at.
  constexpr double lingering_seconds = 0.1;
  for (const Clock::time_point start = Clock::now(); seconds_since(start) < lingering_seconds;) {
    static_cast<void>(link.take_orders());
    std::this_thread::sleep_for(link.polling_period());
  }
}

}  // namespace peakline::detail
