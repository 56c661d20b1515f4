import itertools

import numpy as np
import pytest

import peakline

CORNERS = list(itertools.product([-1.0, 1.0], repeat=3))
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
TRIANGLES = [triangle for a, b, c, d in FACES for triangle in [(a, b, c), (a, c, d)]]
FROM_OUTSIDE = np.array([[-3, 0.1, 0.2, 2, 0, 0], [-3, 5, 0, 1, 0, 0]])


@pytest.fixture(scope="module")
def cube():
    return peakline.Model(CORNERS, TRIANGLES)


def test_fire_from_a_point(on, cube, random):
    directions = random.normal(size=(5, 200, 3))
    hits = cube.fire(1, peakline.rays([0, 0, 0], on(directions)))
    expected = np.linalg.norm(directions, axis=-1) / abs(directions).max(-1)
    np.testing.assert_allclose(on.back(hits.distance), expected)
    on.assert_equal(hits.surface, np.ones((5, 200), "int32"))
    axis = abs(directions).argmax(-1)
    face = 2 * axis + (np.take_along_axis(directions, axis[..., None], -1)[..., 0] > 0)
    np.testing.assert_array_equal(on.back(hits.triangle) // 2, face)


def test_next_volume_of_a_batch_with_a_miss(on, cube):
    hits = cube.fire(0, on(FROM_OUTSIDE))
    on.assert_equal(cube.next_volume(0, hits.surface), np.array([1, 0], "int32"))
    on.assert_equal(cube.next_volume(on(np.array([[1], [0]])), 1), np.array([[0], [1]], "int32"))


def test_options_of_fire(on, cube):
    rays = on(FROM_OUTSIDE)
    first = cube.fire(1, rays, orientation="any")
    on.assert_equal(first.distance, [2, np.inf])
    assert on.back(first.triangle)[1] == -1
    second = cube.fire(1, rays, orientation="any", history=first.triangle[:, None])
    on.assert_equal(second.distance, [4, np.inf])
    on.assert_equal(cube.fire([0, 1], rays).distance, [2, np.inf])
    on.assert_equal(cube.occluded(1, rays, limit=3), [False, False])
    on.assert_equal(cube.occluded(1, rays, limit=[5, 5], precision="f32"), [True, False])


def test_points(on, cube):
    points = on(np.array([[0.5, 0, 0], [0, 3, 0], [np.nan, 0, 0]]))
    on.assert_equal(cube.contains(1, points), [True, False, False])
    on.assert_equal(cube.find_volume(points), np.array([1, 0, -1], "int32"))
    on.assert_equal(cube.closest(1, points), [0.5, 2, np.nan])
    on_the_wall = on(np.array([[1, 0.1, 0.2, -1, 0, 0], [1, 0.1, 0.2, 1, 0, 0]]))
    on.assert_equal(cube.contains(1, on_the_wall), [True, False])


def test_track(on, cube):
    tracks = cube.track(on(FROM_OUTSIDE), max_segments=3)
    on.assert_equal(tracks.length, [[2.0, 2, 0], [0, 0, 0]])
    assert on.back(tracks.volume).tolist() == [[0, 1, 0], [0, 0, 0]]
    assert on.back(tracks.segments).tolist() == [2, 0]
    assert on.back(tracks.lost_in).tolist() == [0, 0]


def test_one_ray_and_none(on, cube):
    on.assert_equal(cube.fire(1, on(FROM_OUTSIDE[0])).distance, 4.0)
    on.assert_equal(cube.fire(1, on(FROM_OUTSIDE[:0])).distance, np.zeros(0))
    on.assert_equal(cube.track(on(FROM_OUTSIDE[:0])).length, np.zeros((0, 32)))


def test_load(tmp_path):
    lines = [f"v {x} {y} {z}" for x, y, z in CORNERS]
    lines += [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in TRIANGLES]
    (tmp_path / "cube.obj").write_text("\n".join(lines))
    model = peakline.Model.load(tmp_path / "cube.obj")
    assert list(model.materials) == [1]
    assert model.next_volume(1, model.fire(1, FROM_OUTSIDE[0]).surface) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda cube: cube.fire(9, FROM_OUTSIDE), "no volume 9"),
        (lambda cube: cube.fire(2**40, FROM_OUTSIDE), "no volume"),
        (lambda cube: cube.fire([1, 1, 1], FROM_OUTSIDE), r"volume has shape \(3,\)"),
        (lambda cube: cube.fire(1, FROM_OUTSIDE[:, :3]), r"must be \(\.\.\., 6\)"),
        (lambda cube: cube.fire(1, FROM_OUTSIDE, history=[1, 2]), "history has shape"),
        (lambda cube: cube.fire(1, FROM_OUTSIDE, orientation="out"), "'exiting'"),
        (lambda cube: peakline.rays(np.ones((2, 3)), np.ones((4, 3))), "do not broadcast"),
        (lambda cube: peakline.Model(CORNERS, [[0, 1, -1]]), "indices from 0 to 7"),
        (lambda cube: peakline.Model(CORNERS, FACES), r"must be \(m, 3\)"),
        (lambda cube: peakline.Model.load("absent.stl"), r"absent\.stl"),
    ],
)
def test_bad_arguments_are_named(cube, call, message):
    with pytest.raises(ValueError, match=message):
        call(cube)
