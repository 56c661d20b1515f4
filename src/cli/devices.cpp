#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "harness/provenance.hpp"
#include "harness/workers/supervisor.hpp"
#include "report/terminal.hpp"
#include "runtime/backend.hpp"
#include "support/text.hpp"

namespace peakline::detail {

int devices_command(const DevicesOptions& options, Console& console) {
  Json listing{{"system", fields_to_json(describe_system())},
               {"devices", Json::array()},
               {"absent", Json::object()}};
  Outputs outputs(console);
  outputs.add(options.json, [&] { return to_document(listing); });

  for (const Backend backend : all_backends) {
    const FoundDevices found = find_devices_in_worker(backend, default_timeout);
    for (const DeviceRecord& device : found.devices) {
      console.print(device_heading(device));
      listing["devices"].push_back(device);
    }
    if (found.devices.empty()) {
      console.print(fmt::format("{}  none: {}\n", name_of(backend), single_line(found.why_none)));
      listing["absent"][std::string(name_of(backend))] = found.why_none;
    }
  }
  outputs.write();
  return exit_fine;
}

}  // namespace peakline::detail
