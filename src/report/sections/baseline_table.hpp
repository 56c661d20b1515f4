#pragma once

#include <vector>

#include "report/document/document.hpp"
#include "report/sections/speed_ups.hpp"

namespace peakline::detail::report {

class BaselineTables {
 public:
  explicit BaselineTables(const Survey& survey);

  [[nodiscard]] Grid table_of(const CaseSpeedUps& speed_ups) const;

 private:
  [[nodiscard]] Row row_of(const SpeedUp& speed_up, bool names_reference) const;

  const Survey* survey_;
  std::vector<Row> peaks_;  ///< FP32 and FP64 of each set-up, measured or else rated
};

}  // namespace peakline::detail::report
