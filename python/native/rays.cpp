#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>

#include <peakline/scene.hpp>
#include <variant>

#include "native/bindings.hpp"

namespace peakline::python {
namespace {

/// One id for the batch, or an array with one for each query.
using Volumes = std::variant<std::int32_t, Input>;

InVolume in_volume(const Volumes& volumes) {
  if (const auto* id = std::get_if<std::int32_t>(&volumes)) {
    return *id;
  }
  return span_of<const std::int32_t>(std::get<Input>(volumes));
}

template <class T>
std::vector<T> to_vector(const Input& on_host) {
  const Span<const T> span = span_of<const T>(on_host);
  return {span.data(), span.data() + span.size()};
}

Model model_of(const Input& vertices, const Input& triangles) {
  Mesh mesh;
  mesh.vertices = to_vector<Vec3>(vertices);
  mesh.triangles = to_vector<Triangle>(triangles);
  return Model(std::move(mesh));
}

nb::dict materials_of(const Model& model) {
  nb::dict materials;
  for (const Volume& volume : model.mesh().volumes) {
    materials[nb::int_(volume.id)] = nb::bytes(volume.material.data(), volume.material.size());
  }
  return materials;
}

/// `fire` and `occluded` differ in their answers alone.
template <class Answer, auto query>
void shoot(Stream& stream, const Scene& scene, const Volumes& volumes, const Input& rays,
           const Output& answers, Orientation orientation, const std::variant<double, Input>& limit,
           const Input& history, Precision precision) {
  BatchOptions options{.orientation = orientation,
                       .history = span_of<const std::uint32_t>(history),
                       .precision = precision};
  if (const auto* for_all = std::get_if<double>(&limit)) {
    options.limit = *for_all;
  } else {
    options.limits = span_of<const double>(std::get<Input>(limit));
  }
  query(stream, scene, in_volume(volumes), span_of<const Ray>(rays), span_of<Answer>(answers),
        options);
}

void contains_each(Stream& stream, const Scene& scene, const Volumes& volumes, const Input& rays,
                   const Output& answers) {
  contains(stream, scene, in_volume(volumes), span_of<const Ray>(rays),
           span_of<std::uint8_t>(answers));
}

void find_each(Stream& stream, const Scene& scene, const Input& rays, const Output& volumes) {
  find_volume(stream, scene, span_of<const Ray>(rays), span_of<std::int32_t>(volumes));
}

void closest_to_each(Stream& stream, const Scene& scene, const Volumes& volumes,
                     const Input& points, const Output& distances) {
  closest(stream, scene, in_volume(volumes), span_of<const Vec3>(points),
          span_of<double>(distances));
}

void track_each(Stream& stream, const Scene& scene, const Input& rays, const Output& tracks,
                const Output& segments) {
  track(stream, scene, span_of<const Ray>(rays), span_of<Track>(tracks),
        span_of<Segment>(segments));
}

}  // namespace

void bind_rays(nb::module_& module) {
  nb::enum_<Orientation>(module, "Orientation")
      .value("exiting", Orientation::exiting)
      .value("entering", Orientation::entering)
      .value("any", Orientation::any);
  nb::enum_<Precision>(module, "Precision")
      .value("f64", Precision::f64)
      .value("f32", Precision::f32);
  nb::class_<Model>(module, "Model")
      .def_static("load", Model::load, WithoutGil())
      .def_static("of", model_of, WithoutGil())
      .def("materials", materials_of)
      .def("next_volume", &Model::next_volume)
      .def(
          "scene",
          [](const Model& model, const std::string& device) {
            return Scene(model, Device(device));
          },
          WithoutGil());
  const nb::class_<Scene> opaque(module, "Scene");
  module.def("fire", shoot<Hit, fire>, WithoutGil())
      .def("occluded", shoot<std::uint8_t, occluded>, WithoutGil())
      .def("contains", contains_each, WithoutGil())
      .def("find_volume", find_each, WithoutGil())
      .def("closest", closest_to_each, WithoutGil())
      .def("track", track_each, WithoutGil());
}

}  // namespace peakline::python
