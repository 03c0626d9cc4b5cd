"""Grafana's JSON for the few kinds of panel that the dashboard has."""

from collections.abc import Mapping, Sequence
from typing import Any

Json = dict[str, Any]
Thresholds = Sequence[tuple[float | None, str]]
"""Colours, each from a value upwards. The first starts at None."""

DATASOURCE = {"type": "prometheus", "uid": "${datasource}"}
GRID_WIDTH = 24
CHARTS_ACROSS = 3
NEUTRAL: Thresholds = [(None, "blue")]


def above(warning: float, critical: float) -> Thresholds:
    return [(None, "green"), (warning, "orange"), (critical, "red")]


def below(warning: float, critical: float) -> Thresholds:
    return [(None, "red"), (critical, "orange"), (warning, "green")]


def number(title: str, description: str, query: str, unit: str, thresholds: Thresholds = NEUTRAL) -> Json:
    """The present value, in the colour of its threshold. An instant query never shows a stale one."""
    panel = _panel("stat", title, description, {title: query}, unit, thresholds, instant=True)
    panel["options"] = {
        "colorMode": "background",
        "graphMode": "none",
        "justifyMode": "center",
        "orientation": "auto",
        "percentChangeColorMode": "standard",
        "reduceOptions": {"calcs": ["lastNotNull"]},
        "showPercentChange": False,
        "textMode": "value",
        "wideLayout": True,
    }
    # Otherwise "no data" would take the lowest threshold's colour, which is often green.
    blank = {"match": "null+nan", "result": {"text": "no data", "color": "#808080"}}
    panel["fieldConfig"]["defaults"]["mappings"] = [{"type": "special", "options": blank}]
    return panel


def chart(
    title: str,
    description: str,
    queries: Mapping[str, str],
    unit: str,
    thresholds: Thresholds = NEUTRAL,
    *,
    stacked: bool = False,
) -> Json:
    """Lines over time, with thresholds dashed. `queries` are by their legend."""
    panel = _panel("timeseries", title, description, queries, unit, thresholds, instant=False)
    panel["options"] = {
        "legend": {"calcs": [], "displayMode": "list", "placement": "bottom", "showLegend": True},
        "tooltip": {"mode": "multi", "sort": "desc"},
    }
    panel["fieldConfig"]["defaults"] |= {
        "min": 0,
        "color": {"mode": "palette-classic"},
        "custom": {
            "fillOpacity": 40 if stacked else 0,
            "stacking": {"mode": "normal" if stacked else "none"},
            "thresholdsStyle": {"mode": "off" if thresholds is NEUTRAL else "dashed"},
        },
    }
    return panel


def distribution(title: str, description: str, query: str, unit: str) -> Json:
    """A histogram's buckets over time."""
    panel = _panel("heatmap", title, description, {"{{le}}": query}, unit, NEUTRAL, instant=False)
    panel["targets"][0]["format"] = "heatmap"
    panel["options"] = {
        "calculate": False,
        "color": {"scheme": "Blues", "fill": "blue", "exponent": 0.5, "steps": 64, "reverse": False},
        "exemplars": {"color": "purple"},
        "legend": {"show": True},
        "showValue": "never",
        "tooltip": {"mode": "single"},
        "yAxis": {},
    }
    return panel


def lay_out(rows: Mapping[str, Sequence[Json]]) -> list[Json]:
    """Each row's heading, its numbers on one line, and then its charts."""
    lines: list[tuple[int, Sequence[Json]]] = []
    for heading, panels in rows.items():
        numbers = [panel for panel in panels if panel["type"] == "stat"]
        charts = [panel for panel in panels if panel["type"] != "stat"]
        lines.append((1, [{"type": "row", "title": heading, "collapsed": False, "panels": []}]))
        lines += [(4, numbers)] if numbers else []
        lines += [(8, charts[at : at + CHARTS_ACROSS]) for at in range(0, len(charts), CHARTS_ACROSS)]

    placed: list[Json] = []
    top = 0
    for height, line in lines:
        width = GRID_WIDTH // len(line)
        for column, panel in enumerate(line):
            position = {"x": column * width, "y": top, "w": width, "h": height}
            placed.append({"id": len(placed) + 1, **panel, "gridPos": position})
        top += height
    return placed


def _panel(
    kind: str,
    title: str,
    description: str,
    queries: Mapping[str, str],
    unit: str,
    thresholds: Thresholds,
    *,
    instant: bool,
) -> Json:
    steps = [{"value": value, "color": colour} for value, colour in thresholds]
    return {
        "type": kind,
        "title": title,
        "description": description,
        "datasource": DATASOURCE,
        "targets": [
            {"refId": chr(ord("A") + place), "expr": query, "legendFormat": legend, "instant": instant}
            for place, (legend, query) in enumerate(queries.items())
        ],
        "fieldConfig": {
            "defaults": {"unit": unit, "thresholds": {"mode": "absolute", "steps": steps}},
            "overrides": [],
        },
    }
