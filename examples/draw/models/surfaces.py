"""Triangle surfaces in metres, Y up. Seen from outside, U runs to the right and V down."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Vector = tuple[float, float, float]
Span = tuple[float, float]


@dataclass(frozen=True)
class Surface:
    positions: Floats
    normals: Floats
    uvs: Floats
    triangles: NDArray[np.int64]

    def __add__(self, other: "Surface") -> "Surface":
        return Surface(
            np.vstack([self.positions, other.positions]),
            np.vstack([self.normals, other.normals]),
            np.vstack([self.uvs, other.uvs]),
            np.vstack([self.triangles, other.triangles + len(self.positions)]),
        )

    def moved(self, x: float, y: float, z: float) -> "Surface":
        return replace(self, positions=self.positions + np.array([x, y, z]))

    def scaled(self, x: float, y: float, z: float) -> "Surface":
        return self._transformed(np.diag([x, y, z]))

    def turned(self, axis: str, degrees: float) -> "Surface":
        first, second = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        matrix, angle = np.eye(3), math.radians(degrees)
        matrix[first, first] = matrix[second, second] = math.cos(angle)
        matrix[second, first], matrix[first, second] = math.sin(angle), -math.sin(angle)
        return self._transformed(matrix)

    def paired(self) -> "Surface":
        """With its mirror image across X."""
        return self + self.scaled(-1, 1, 1)

    def island(self, left: float, top: float, right: float, bottom: float) -> "Surface":
        """Moves the unit square of UVs to a rectangle of the texture."""
        return replace(self, uvs=self.uvs * [right - left, bottom - top] + [left, top])

    def tangents(self) -> Floats:
        """Along U, with the sign that points the bitangent up the texture."""
        along, up = np.zeros_like(self.positions), np.zeros_like(self.positions)
        for corners in self.triangles:
            edges = self.positions[corners[1:]] - self.positions[corners[0]]
            du, dv = np.linalg.solve(self.uvs[corners[1:]] - self.uvs[corners[0]], edges)
            along[corners] += du
            up[corners] -= dv
        along = unit(along - self.normals * (along * self.normals).sum(1, keepdims=True))
        signs = np.where((np.cross(self.normals, along) * up).sum(1) < 0, -1, 1)
        return np.column_stack([along, signs])

    def _transformed(self, matrix: Floats) -> "Surface":
        return Surface(
            self.positions @ matrix.T,
            unit(self.normals @ np.linalg.inv(matrix)),
            self.uvs,
            self.triangles[:, ::-1] if np.linalg.det(matrix) < 0 else self.triangles,
        )


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def join(surfaces: Iterable[Surface]) -> Surface:
    first, *rest = surfaces
    return sum(rest, first)


def patch(point: Callable[[float, float], Vector], columns: int, rows: int) -> Surface:
    """A smooth surface over the unit square of UVs."""

    def normal(u: float, v: float) -> Floats:
        # A pole has no width to take a slope from.
        v = min(max(v, 0.002), 0.998)
        right = np.subtract(point(u + 1e-3, v), point(u - 1e-3, v))
        down = np.subtract(point(u, v + 1e-3), point(u, v - 1e-3))
        return unit(np.cross(down, right))

    uvs = [(x / columns, y / rows) for y in range(rows + 1) for x in range(columns + 1)]
    stride = columns + 1
    corners = np.array([y * stride + x for y in range(rows) for x in range(columns)])
    cell = np.array([[0, stride, 1], [1, stride, stride + 1]])
    return Surface(
        np.array([point(*uv) for uv in uvs]),
        np.array([normal(*uv) for uv in uvs]),
        np.array(uvs),
        (corners[:, None, None] + cell).reshape(-1, 3),
    )


def globe(longitudes: Span = (-180, 180), latitudes: Span = (90, -90), steps: int = 12) -> Surface:
    """A piece of the unit sphere. Longitude 0 faces +Z."""

    def point(u: float, v: float) -> Vector:
        east = math.radians(longitudes[0] + u * (longitudes[1] - longitudes[0]))
        north = math.radians(latitudes[0] + v * (latitudes[1] - latitudes[0]))
        return math.sin(east) * math.cos(north), math.sin(north), math.cos(east) * math.cos(north)

    return patch(point, steps, steps * 2 // 3)


def lathe(*profile: Span, steps: int = 12) -> Surface:
    """Spins (radius, height) pairs, listed from the top, about Y."""
    radii, heights = np.transpose(profile)
    stops = np.linspace(0, 1, len(profile))

    def point(u: float, v: float) -> Vector:
        radius, angle = float(np.interp(v, stops, radii)), math.tau * (u - 0.5)
        height = float(np.interp(v, stops, heights))
        return radius * math.sin(angle), height, radius * math.cos(angle)

    return patch(point, steps, len(profile) - 1)


def facet(*corners: Vector) -> Surface:
    """A flat convex face, anticlockwise. U follows its first edge, and it fills the unit square."""
    points = np.array(corners, dtype=np.float64)
    normal = unit(np.cross(points, np.roll(points, -1, axis=0)).sum(0))
    right = unit(points[1] - points[0])
    flat = points @ np.column_stack([right, np.cross(right, normal)])
    return Surface(
        points,
        np.tile(normal, (len(points), 1)),
        (flat - flat.min(0)) / np.ptp(flat, axis=0),
        np.array([[0, a, b] for a, b in pairwise(range(1, len(points)))]),
    )


def card(width: float, height: float) -> Surface:
    """A rectangle about the origin, facing +Z."""
    x, y = width / 2, height / 2
    return facet((-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0))


def loft(*rings: Sequence[Vector]) -> Surface:
    """A faceted solid through rings, which run anticlockwise seen from beyond the last."""
    walls = (
        facet(near[i - 1], near[i], far[i], far[i - 1])
        for near, far in pairwise(rings)
        for i in range(len(near))
    )
    return join([facet(*reversed(rings[0])), *walls, facet(*rings[-1])])


def block(width: float, height: float, depth: float) -> Surface:
    x, y, z = width / 2, height / 2, depth / 2
    return loft(*([(-x, at, z), (x, at, z), (x, at, -z), (-x, at, -z)] for at in (-y, y)))
