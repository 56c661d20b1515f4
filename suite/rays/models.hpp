#pragma once

#include <peakline/benchmark.hpp>
#include <peakline/scene.hpp>
#include <string>

namespace peakline::suite {

/// "tokamak", "tokamak:RESOLUTION" or a file's path. Each is made once a process.
[[nodiscard]] const Model& named_model(const std::string& name);

/// Without its folder.
[[nodiscard]] std::string model_name_of(const Case& setup);

/// The case's model. Its axis records a hash, so this notes its name with the results.
[[nodiscard]] const Model& model_of(Case& setup);

/// The case's volume. Throws InvalidArgument, naming the model's own, if it has no such volume.
[[nodiscard]] std::int32_t volume_of(const Case& setup);

/// The case's model on its device. Cases that follow one another share it.
[[nodiscard]] Scene scene_of(const Case& setup);

/// Throws Unsupported if the volume has holes, for a job that then has no right answer.
void require_closed(const Model& model, std::int32_t volume);

}  // namespace peakline::suite
