#include "geometry/model/readers/h5m/reply.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <peakline/error.hpp>
#include <span>

#include "support/files.hpp"
#include "support/text.hpp"

namespace peakline::detail {
namespace {

struct Sender {
  int pipe;

  template <class Item>
  [[nodiscard]] bool items(const Item* first, std::size_t count) const {
    return write_all(pipe, {reinterpret_cast<const char*>(first), count * sizeof(Item)});
  }

  template <class List>
  [[nodiscard]] bool length(const List& list) const {
    const std::size_t count = list.size();
    return items(&count, 1);
  }
};

struct Receiver {
  int pipe;
  std::uintmax_t most_bytes;

  template <class Item>
  [[nodiscard]] bool items(Item* first, std::size_t count) const {
    for (auto rest = std::as_writable_bytes(std::span(first, count)); !rest.empty();) {
      const ssize_t got = read(pipe, rest.data(), rest.size());
      if (got > 0) {
        rest = rest.subspan(static_cast<std::size_t>(got));
      } else if (got == 0 || errno != EINTR) {
        return false;
      }
    }
    return true;
  }

  template <class List>
  [[nodiscard]] bool length(List& list) const {
    std::size_t count = 0;
    if (!items(&count, 1) || count > most_bytes / sizeof(list[0])) {
      return false;
    }
    list.resize(count);
    return true;
  }
};

// Both ends run these, so they cannot disagree about the order.

bool transfer_list(const auto& end, auto& list) {
  return end.length(list) && end.items(list.data(), list.size());
}

bool transfer_mesh(const auto& end, auto& mesh) {
  return transfer_list(end, mesh.vertices) && transfer_list(end, mesh.triangles) &&
         transfer_list(end, mesh.surfaces) && transfer_list(end, mesh.complement_material) &&
         end.length(mesh.volumes) && std::ranges::all_of(mesh.volumes, [&](auto& volume) {
           return end.items(&volume.id, 1) && transfer_list(end, volume.material);
         });
}

bool uses_only_its_vertices(const Mesh& mesh) {
  return std::ranges::all_of(mesh.triangles, [&](const Triangle& triangle) {
    return std::ranges::max(triangle) < mesh.vertices.size();
  });
}

}  // namespace

void send_mesh(int pipe, const Mesh& mesh) {
  send_failure(pipe, "");
  transfer_mesh(Sender{pipe}, mesh);
}

void send_failure(int pipe, std::string_view cause) { transfer_list(Sender{pipe}, cause); }

std::optional<Mesh> receive_mesh(int pipe, std::uintmax_t most_bytes) {
  const Receiver receiver{pipe, most_bytes};
  std::string failure;
  if (!transfer_list(receiver, failure)) {
    return std::nullopt;
  }
  if (!failure.empty()) {
    throw InvalidArgument(single_line(failure));
  }
  // HDF5 may have overwritten the sender's memory without crashing.
  Mesh mesh;
  return transfer_mesh(receiver, mesh) && uses_only_its_vertices(mesh)
             ? std::optional(std::move(mesh))
             : std::nullopt;
}

}  // namespace peakline::detail
