"""The country that the line runs through, in square tiles. Each is a function of its place and the seed."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from cabtime_core.geometry import Pose
from cabtime_core.units import Floats
from cabtime_game.scene import greenery
from cabtime_game.scene.mesh import COLOUR, NOTHING, SHELTER, Finish, Mesh, join
from cabtime_game.scene.patterns import PATTERNS
from cabtime_game.scene.rail.route import LAND_DEPTH_M, Route
from cabtime_game.scene.rail.sight import SightLines
from cabtime_game.scene.rail.structures import MOUND_M, VALLEY_DEPTH_M
from cabtime_game.scene.shapes import sheet

TILE_M = 196.0  # a whole number of repeats of the grass
CELLS = 20
LEVEL_WITHIN_M = 18.0  # more than a cell's diagonal, so that no slope rises through the track
WATER_DEPTH_M = 6.5
TREES, BUSHES, PLOTS = 260, 500, 5  # tried on each tile; the plots stand in a square of this many each way
TOWN_M = 260.0  # how far buildings spread from a station

WATER = Finish("#3f5f68", "ripples", 0.15)
FIELD_TINTS = np.array(((1, 1, 1), (1.32, 1.14, 0.95), (0.86, 0.95, 0.85), (1.12, 1.08, 0.9), (1, 1, 1)))


class Survey(NamedTuple):
    """For each place: how far it is from the railway's land, the line's distance and height there, and its height."""

    away: Floats
    along: Floats
    rail_level: Floats
    height: Floats


class Land:
    def __init__(self, route: Route, seed: int, greenery_share: float) -> None:
        self._route, self._seed, self._share = route, seed, greenery_share
        self.sight = SightLines(route)
        self._along, self._centres = self.sight.along, self.sight.centres
        self._nearest = cKDTree(self._centres[:, :2])
        self._phases = np.random.default_rng(seed).uniform(0, math.tau, 6)

    def survey(self, places: Floats) -> Survey:
        away, index = self._nearest.query(places)
        along, rail_level = self._along[index], self._centres[index, 2]
        on_the_right = ((places - self._centres[index, :2]) * self.sight.lefts[index]).sum(axis=1) < 0
        away = np.maximum(away - self.sight.kept_clear[index, on_the_right.astype(int)], 0)
        free = np.clip((away - LEVEL_WITHIN_M) / 130, 0, 1)
        hills = free * (3 * self._waves(places, 70) + free * (7 + 9 * self._waves(places, 210)))
        into_valley = self._route.depth_in(self._route.bridges, along)
        valley = np.clip((into_valley + 0.15 * away * free) / 14, 0, 1)
        hills *= np.clip(-into_valley / 90, 0, 1)
        return Survey(away, along, rail_level, rail_level - LAND_DEPTH_M + hills - VALLEY_DEPTH_M * valley)

    def ground(self, tile: tuple[int, int]) -> Mesh:
        # One more row all round gives the edges the same normals as their neighbours'.
        steps = np.arange(-1, CELLS + 2) * TILE_M / CELLS
        local = np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1)
        places = local.reshape(-1, 2) + np.multiply(tile, TILE_M)
        survey = self.survey(places)
        grid = np.column_stack((places, survey.height)).reshape(len(steps), len(steps), 3)
        land = sheet(grid, greenery.GRASS, local / PATTERNS["grass"].tile_m)
        fields = np.floor((places + 25 * self._waves(places, 90)[:, None]) / 110) @ (7, 13)
        tint = FIELD_TINTS[np.where(survey.away > 22, fields % len(FIELD_TINTS), 0).astype(int)]
        land = land.with_columns(COLOUR, tint * (0.95 + 0.07 * self._waves(places, 9))[:, None])
        open_air = self._route.depth_in(self._route.tunnels, survey.along) < 0
        spill = self._route.shelter(survey.along)[:, 1] * open_air / (1 + (survey.away / 8) ** 2)
        land = land.with_columns(SHELTER.stop - 1, spill)
        inner = ((local >= 0) & (local <= TILE_M + 1e-6)).all(axis=-1).ravel()
        triangles = land.triangles[inner[land.triangles].all(axis=1)]
        level = survey.rail_level - WATER_DEPTH_M
        flooded = triangles[(survey.height < level)[triangles].any(axis=1)]
        water = Mesh.of(np.column_stack((places, level)), (0, 0, 1), flooded, WATER) if len(flooded) else NOTHING
        return Mesh(land.vertices, triangles) + water

    def cover(self, tile: tuple[int, int]) -> Mesh:
        """Buildings round the stations and sidings, woods elsewhere, and scrub along the fences."""
        random = np.random.default_rng((self._seed, tile[0] % 2**32, tile[1] % 2**32))
        corner = np.multiply(tile, TILE_M)
        buildings, plots = self._buildings(corner, random)
        pieces = [buildings]
        for tried, reach, heights in ((TREES, (13, np.inf), (7, 15)), (BUSHES, (9.5, 17), (2.5, 5.5))):
            places = corner + random.uniform(0, TILE_M, (round(tried * self._share), 2))
            survey = self.survey(places)
            wooded = (self._waves(places, 45) > 0.35) | (survey.away < 26) | (random.random(len(places)) < 0.06)
            unbuilt = np.linalg.norm(places[:, None] - plots, axis=2).min(axis=1, initial=np.inf) > 17
            chosen = wooded & unbuilt & self._is_free(survey, reach[0]) & (survey.away < reach[1])
            roots, sizes = (
                np.column_stack((places, survey.height))[chosen],
                random.uniform(heights[0], heights[1], chosen.sum()),
            )
            if tried == BUSHES:
                roots[:, 2] -= 0.25 * sizes
            firs = (self._waves(roots[:, :2], 120) > 0.3) & (tried == TREES)
            pieces += [
                greenery.trees(roots[pick], sizes[pick], kind, random)
                for kind, pick in (("conifer", firs), ("broadleaf", ~firs))
            ]
        return join(pieces)

    def _buildings(self, corner: Floats, random: np.random.Generator) -> tuple[Mesh, Floats]:
        steps = (np.arange(PLOTS) + 0.5) * TILE_M / PLOTS
        places = (
            corner + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) + random.uniform(-3, 3, (PLOTS**2, 2))
        )
        survey = self.survey(places)
        town, works = (
            np.clip(
                1.25 - np.hypot(survey.away, self._route.depth_in(stretches, survey.along).clip(max=0)) / TOWN_M,
                0.03,
                0.9,
            )
            for stretches in (self._route.platforms, self._route.sidings)
        )
        chosen = np.flatnonzero((random.random(len(places)) < np.maximum(town, works)) & self._is_free(survey, 30))
        ahead = self._route.line.frames(survey.along).axes[..., 0]
        pieces = []
        for index in chosen:
            make = (
                greenery.office
                if random.random() < town[index] - 0.45
                else greenery.shed
                if random.random() < 0.12 + works[index]
                else greenery.house
            )
            pose = Pose.on_ground(places[index], math.atan2(ahead[index, 1], ahead[index, 0]))
            pieces.append(make(random).placed(pose).moved(z=survey.height[index]))
        return join(pieces), places[chosen]

    def _is_free(self, survey: Survey, margin: float) -> np.ndarray:
        """Dry, and clear of the line and of the hills over its tunnels."""
        over_tunnel = self._route.depth_in(self._route.tunnels, survey.along) > -margin / 2
        dry = survey.height > survey.rail_level - WATER_DEPTH_M + margin / 8
        return dry & (survey.away > margin + over_tunnel * 0.7 * MOUND_M)

    def _waves(self, places: Floats, size: float) -> Floats:
        """Smooth and irregular, from about −1 to 1, with humps some `size` [m] across."""
        (x, y), phase = places.T / size, self._phases
        crossed = np.sin(x + phase[0] + np.sin(0.7 * y + phase[1])) * np.sin(
            1.1 * y + phase[2] + np.sin(0.6 * x + phase[3])
        )
        return 0.8 * crossed + 0.3 * np.sin(2.3 * x + 1.3 * y + phase[4]) * np.sin(1.9 * y - x + phase[5])
