"""Counts what was drawn, from the results of Panda's own culling."""

from typing import NamedTuple

from panda3d.core import GraphicsOutput, NodePath


class Census(NamedTuple):
    calls: int
    triangles: int


def census(output: GraphicsOutput) -> Census:
    """For the last frame that a window or a buffer drew."""
    graphs = [region.make_cull_result_graph() for region in output.get_active_display_regions()]
    nodes = [node for graph in graphs if graph for node in NodePath(graph).find_all_matches("**/+GeomNode")]
    primitives = [
        primitive for node in nodes for geom in node.node().get_geoms() for primitive in geom.get_primitives()
    ]
    return Census(len(primitives), sum(primitive.get_num_faces() for primitive in primitives))
