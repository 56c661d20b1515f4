#include "cluster/launcher.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>

#include "support/text.hpp"

namespace peakline::detail {
namespace {

std::optional<Launch> launch_of(const std::string& rank_text, const std::string& ranks_text,
                                std::string job) {
  const auto rank = parse_number<std::size_t>(rank_text);
  const auto ranks = parse_number<std::size_t>(ranks_text);
  if (!rank || !ranks || *ranks < 2 || *rank >= *ranks || *ranks > most_ranks) {
    return std::nullopt;
  }
  return Launch{.rank = *rank, .ranks = *ranks, .job = std::move(job)};
}

/// Open MPI 4's job numbers have 16 bits, so its random key for the job is mixed in.
std::string mpi_job(const Environment& variable) {
  std::string marks;
  for (const char* name : {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", "PMI_KVSNAME",
                           "PMI_SIZE", "SLURM_JOB_ID"}) {
    marks += variable(name) + '\n';
  }
  return fmt::format("mpi-{:08x}", static_cast<std::uint32_t>(std::hash<std::string>()(marks)));
}

/// A batch script and an interactive shell have Slurm's variables too, and are no step of tasks.
std::optional<Launch> slurm_launch(const Environment& variable) {
  constexpr std::uint64_t first_special_step = 0xFFFFFFF0;
  const auto step = parse_number<std::uint64_t>(variable("SLURM_STEP_ID"));
  if (!step || *step >= first_special_step || !variable("SLURM_PTY_PORT").empty()) {
    return std::nullopt;
  }
  const std::string of_step = variable("SLURM_STEP_NUM_TASKS");
  const auto job = parse_number<std::uint64_t>(variable("SLURM_JOB_ID"));
  return launch_of(variable("SLURM_PROCID"), of_step.empty() ? variable("SLURM_NTASKS") : of_step,
                   fmt::format("slurm-{}.{}", job.value_or(0), *step));
}

}  // namespace

std::string from_own_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Slurm comes last: where it starts an MPI launcher's daemons, its variables describe those.
std::optional<Launch> find_launch(const Environment& variable) {
  if (const std::string ranks = variable("OMPI_COMM_WORLD_SIZE"); !ranks.empty()) {
    return launch_of(variable("OMPI_COMM_WORLD_RANK"), ranks, mpi_job(variable));
  }
  std::optional<Launch> by_slurm = slurm_launch(variable);
  const std::string ranks = variable("PMI_SIZE");
  if (ranks.empty() || (by_slurm && std::to_string(by_slurm->ranks) == ranks)) {
    return by_slurm;
  }
  return launch_of(variable("PMI_RANK"), ranks, mpi_job(variable));
}

}  // namespace peakline::detail
