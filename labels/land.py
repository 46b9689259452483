"""Builds the coasts of the report's map from Natural Earth (naturalearthdata.com, public domain).

The npm package `world-atlas` carries its 1:110m land as TopoJSON:

    npm pack world-atlas@2.0.2 && tar xzf world-atlas-2.0.2.tgz
    python labels/land.py package/land-110m.json
"""

import json
import sys
from pathlib import Path

import numpy as np
from mainevent.pipelines.report.page import ASSETS

ANTARCTICA = -60  # its northern edge, in degrees
WEST = -168  # as in map.js: what lies beyond is drawn in the east


def outline(ring: np.ndarray) -> str:
    """An SVG path in tenths of a degree east and south."""
    longitudes = np.unwrap(ring[:, 0], period=360)  # Siberia and Fiji cross the 180th meridian
    longitudes += 360 * (longitudes.min() < -180 or longitudes.max() < WEST)
    points = np.rint(np.column_stack([longitudes, -ring[:, 1]]) * 10).astype(int)
    steps = " ".join(f"{x} {y}" for x, y in np.diff(points, axis=0) if x or y)
    return f"M{points[0, 0]} {points[0, 1]}l{steps}z".replace(" -", "-")


def main() -> None:
    topology = json.loads(Path(sys.argv[1]).read_text())
    scale, offset = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + offset for arc in topology["arcs"]]
    [land] = topology["objects"]["land"]["geometries"]
    rings = [
        np.concatenate([arcs[arc] if arc >= 0 else arcs[~arc][::-1] for arc in ring])
        for polygon in land["arcs"]
        for ring in polygon
    ]
    path = "".join(outline(ring) for ring in rings if ring[:, 1].max() > ANTARCTICA)
    credit = "Natural Earth 4.1.0, 1:110m land, public domain"
    (ASSETS / "land.json").write_text(json.dumps({"credit": credit, "path": path}) + "\n")


if __name__ == "__main__":
    main()
