"""Ray queries on a model.

A ray is six numbers along the last axis: its origin, then its direction, of any length. The axes
before it are the batch, and the answers have its shape. A query with a zero direction, a value that
is not finite or an unknown volume gets distance NaN, False or volume -1.
"""

from __future__ import annotations

import math
import numbers
import operator
import os
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from peakline import _native
from peakline._arguments import INTEGERS, NUMBERS, choose, require_shape, take, take_rows
from peakline._places import NumPyPlace, Place, Shape, place_of

Orientation = Literal["exiting", "entering", "any"]
Precision = Literal["f64", "f32"]


class Hits(NamedTuple):
    """A miss has distance infinity, surface 0 and triangle -1."""

    distance: Any
    surface: Any
    triangle: Any


class Tracks(NamedTuple):
    """`length`, `volume` and `surface` have an axis of segments, with zeros after the last."""

    length: Any
    volume: Any
    surface: Any
    """The one that ends the segment."""
    segments: Any
    """How many the ray has, even if there was room for fewer."""
    lost_in: Any
    """A volume whose boundary has a hole on this line; else 0."""


def rays(origins: Any, directions: Any) -> Any:
    """Joins origins and directions, of shape (..., 3) and broadcast together, into rays."""
    with place_of(origins, directions) as place:
        starts = _take_tuples(place, origins, "origins", 3)
        headings = _take_tuples(place, directions, "directions", 3)
        try:
            shape = NumPyPlace().framework.broadcast_shapes(starts.shape, headings.shape)
        except ValueError:
            raise ValueError(
                f"origins of shape {tuple(starts.shape)} and directions of shape "
                f"{tuple(headings.shape)} do not broadcast"
            ) from None
        joined = place.empty((*shape[:-1], 6), "float64")
        joined[..., :3] = starts
        joined[..., 3:] = headings
        return joined


class Model:
    """Volumes bounded by triangles. All space in no volume is volume 0.

    Its trees are built at the first query on each device, and kept. A query's `volume` is one id,
    or an array with an id for each ray.
    """

    def __init__(self, vertices: Any, triangles: Any) -> None:
        """One volume, with id 1, from (n, 3) coordinates and (m, 3) indices into them."""
        host = NumPyPlace()
        points = _take_tuples(host, _on_host(vertices, "vertices"), "vertices", 3)
        corners = take(host, _on_host(triangles, "triangles"), "triangles", INTEGERS)
        require_shape(points.ndim == 2, points, "vertices", "be (n, 3)")
        require_shape(corners.shape[1:] == (3,), corners, "triangles", "be (m, 3)")
        if corners.size > 0 and not 0 <= corners.min() <= corners.max() < len(points):
            raise ValueError(f"triangles must hold indices from 0 to {len(points) - 1}")
        self._adopt(_native.Model.of(points, host.dense(corners, "uint32")))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Model:
        """Reads a DAGMC .h5m, STL, OBJ or PLY file."""
        model = cls.__new__(cls)
        model._adopt(_native.Model.load(path))
        return model

    def _adopt(self, model: _native.Model) -> None:
        self._model = model
        self._scenes: dict[str, _native.Scene] = {}

    @property
    def materials(self) -> dict[int, str]:
        """Each volume's material, by its id."""
        return {key: name.decode(errors="replace") for key, name in self._model.materials().items()}

    def next_volume(self, volume: Any, surface: Any) -> Any:
        """The volume on the other side of one of `volume`'s surfaces; 0 after a miss.

        Either may be an array, such as the surfaces of `fire`'s hits. The host looks them up.
        """
        with place_of(surface, volume) as place:
            host = NumPyPlace().framework
            volumes = place.to_numpy(take(place, volume, "volume", INTEGERS))
            surfaces = place.to_numpy(take(place, surface, "surface", INTEGERS))
            pairs = host.stack(host.broadcast_arrays(volumes, surfaces), axis=-1)
            distinct, which = host.unique(pairs.reshape(-1, 2), axis=0, return_inverse=True)
            beyond = host.array([self._beyond(*pair) for pair in distinct.tolist()], "int32")
            answers = beyond[which].reshape(pairs.shape[:-1])
            return int(answers) if answers.ndim == 0 else place.from_host(answers)

    def fire(
        self,
        volume: Any,
        rays: Any,
        *,
        limit: Any = math.inf,
        orientation: Orientation = "exiting",
        history: Any = None,
        precision: Precision = "f64",
    ) -> Hits:
        """The nearest hit on the volume's surfaces, no farther than `limit`, which may be an array.

        `history` has a last axis of triangles for each ray to skip, padded with -1.
        """
        with place_of(rays) as place:
            batch = _take_tuples(place, rays, "rays", 6)
            hits = place.empty((*batch.shape[:-1], 2), "float64")
            options = _options(place, batch, limit, orientation, history, precision)
            self._ask(place, _native.fire, _volumes(place, volume, batch), batch, hits, *options)
            return Hits(*_fields(place, hits))

    def occluded(
        self,
        volume: Any,
        rays: Any,
        *,
        limit: Any = math.inf,
        orientation: Orientation = "exiting",
        history: Any = None,
        precision: Precision = "f64",
    ) -> Any:
        """Whether `fire` would hit anything."""
        with place_of(rays) as place:
            batch = _take_tuples(place, rays, "rays", 6)
            answers = place.empty(batch.shape[:-1], "bool")
            volumes = _volumes(place, volume, batch)
            options = _options(place, batch, limit, orientation, history, precision)
            self._ask(place, _native.occluded, volumes, batch, answers, *options)
            return answers

    def contains(self, volume: Any, points: Any) -> Any:
        """Whether the volume holds each point.

        `points` may be rays. One on a boundary is then in the volume that it points into.
        """
        with place_of(points) as place:
            batch = _rays_from(place, points)
            answers = place.empty(batch.shape[:-1], "bool")
            self._ask(place, _native.contains, _volumes(place, volume, batch), batch, answers)
            return answers

    def find_volume(self, points: Any) -> Any:
        """The volume that holds each point, as `contains` decides."""
        with place_of(points) as place:
            batch = _rays_from(place, points)
            volumes = place.empty(batch.shape[:-1], "int32")
            self._ask(place, _native.find_volume, batch, volumes)
            return volumes

    def closest(self, volume: Any, points: Any) -> Any:
        """The distance from each point to the volume's nearest triangle."""
        with place_of(points) as place:
            batch = _take_tuples(place, points, "points", 3)
            distances = place.empty(batch.shape[:-1], "float64")
            self._ask(place, _native.closest, _volumes(place, volume, batch), batch, distances)
            return distances

    def track(self, rays: Any, *, max_segments: int = 32) -> Tracks:
        """The volumes along each ray, volume 0 included, until it leaves the model for good."""
        if operator.index(max_segments) < 0:
            raise ValueError(f"max_segments is {max_segments}; it must not be negative")
        with place_of(rays) as place:
            batch = _take_tuples(place, rays, "rays", 6)
            tracks = place.empty((*batch.shape[:-1], 2), "int32")
            segments = place.empty((*batch.shape[:-1], max_segments, 2), "float64")
            segments[...] = 0
            self._ask(place, _native.track, batch, tracks, segments)
            return Tracks(*_fields(place, segments), tracks[..., 0], tracks[..., 1])

    def _beyond(self, volume: int, surface: int) -> int:
        if surface == 0:
            return 0
        return self._model.next_volume(_id(volume, "volume"), _id(surface, "surface"))

    def _ask(self, place: Place, query: Callable[..., None], *arguments: Any) -> None:
        if place.device not in self._scenes:
            self._scenes.setdefault(place.device, self._model.scene(place.device))
        place.call(query, self._scenes[place.device], *arguments)


def _on_host(value: Any, name: str) -> Any:
    with place_of(value) as place:
        return place.to_numpy(place.take(value, name))


def _take_tuples(place: Place, value: Any, name: str, *lengths: int) -> Any:
    array = take_rows(place, value, name, NUMBERS)
    demand = "be " + " or ".join(f"(..., {length})" for length in lengths)
    require_shape(array.shape[-1] in lengths, array, name, demand)
    return place.dense(array, "float64")


def _rays_from(place: Place, points: Any) -> Any:
    batch = _take_tuples(place, points, "points", 3, 6)
    if batch.shape[-1] == 6:
        return batch
    joined = place.empty((*batch.shape[:-1], 6), "float64")
    joined[..., :3] = batch
    joined[..., 3] = 1
    joined[..., 4:] = 0
    return joined


def _one_each(place: Place, array: Any, name: str, shape: Shape, dtype: str) -> Any:
    is_right = array.ndim == 0 or tuple(array.shape) == tuple(shape)
    require_shape(is_right, array, name, f"be one value or have shape {tuple(shape)}")
    return place.dense(place.framework.broadcast_to(array, shape), dtype)


def _id(value: int, name: str) -> int:
    if not 0 <= operator.index(value) < 1 << 31:
        raise ValueError(f"the model has no {name} {value}")
    return operator.index(value)


def _volumes(place: Place, volume: Any, batch: Any) -> Any:
    if isinstance(volume, numbers.Integral):
        return _id(int(volume), "volume")
    ids = take(place, volume, "volume", INTEGERS)
    return _one_each(place, ids, "volume", batch.shape[:-1], "int32")


def _options(
    place: Place, batch: Any, limit: Any, orientation: str, history: Any, precision: str
) -> tuple[Any, ...]:
    shape = batch.shape[:-1]
    if isinstance(limit, numbers.Real):
        limit = float(limit)
    else:
        limit = _one_each(place, take(place, limit, "limit", NUMBERS), "limit", shape, "float64")
    if history is None:
        skipped = place.empty((0,), "int32")
    else:
        skipped = place.dense(take_rows(place, history, "history", INTEGERS), "int32")
        demand = f"be {tuple(shape)} and one more axis"
        require_shape(skipped.shape[:-1] == shape, skipped, "history", demand)
    return (
        choose(_native.Orientation, orientation, "orientation"),
        limit,
        skipped,
        choose(_native.Precision, precision, "precision"),
    )


def _fields(place: Place, records: Any) -> tuple[Any, Any, Any]:
    """Views of C++'s Hit or Segment: a double and two 32-bit integers."""
    integers = place.view(records, "int32")
    return records[..., 0], integers[..., 2], integers[..., 3]
