"""Draws the three plots of the values benchmark."""

import io
import itertools
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ros_value_planner.files.outputs import OutputFormat
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.values.episode import TRADED

_PLOT = OutputFormat("a plot", lambda head: head.startswith(b"\x89PNG") and b"Matplotlib" in head)


def draw(rows: list[Row], folder: Path) -> list[Path]:
    """Write the plots into `folder` as PNG files, and return their paths."""
    ours = [row for row in rows if (row["part"], row["arm"]) == ("full", "agenda")]
    figures = {
        folder / "personas.png": _personas(ours),
        folder / "synergy.png": _synergy(ours),
        folder / "trade-off.png": _trade_off([row for row in rows if row["part"] == "trade_off"]),
    }
    for path, figure in figures.items():
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=110, bbox_inches="tight")
        _PLOT.write(path, image.getvalue())
    return list(figures)


def _names(rows: list[Row]) -> list[str]:
    return [name.replace("_", " ") for name in rows[0]["value_gain"]]


def _gains(rows: list[Row]) -> Any:
    return np.array([list(row["value_gain"].values()) for row in rows])


def _personas(rows: list[Row]) -> Figure:
    """Plot each persona's gain in each dimension."""
    personas = list(dict.fromkeys(row["persona"] for row in rows))
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    for axes, persona in zip(
        figure.subplots(1, len(personas), sharex=True, sharey=True), personas, strict=True
    ):
        own = [row for row in rows if row["persona"] == persona]
        weights = list(own[0]["weights"].values())
        colours = ["tab:orange" if weight == max(weights) else "tab:blue" for weight in weights]
        axes.barh(
            _names(rows), _gains(own).mean(axis=0), xerr=_gains(own).std(axis=0), color=colours
        )
        axes.axvline(0, color="black", linewidth=0.6)
        axes.set_title(persona)
    figure.axes[0].invert_yaxis()
    homes = len(rows) // len(personas)
    figure.supxlabel(
        f"net gain: mean and standard deviation over {homes} homes (orange: weighed most)",
        fontsize=10,
    )
    return figure


def _synergy(rows: list[Row]) -> Figure:
    """Plot the correlation between the gains in each pair of dimensions."""
    gains = _gains(rows)
    seeds = np.array([row["seed"] for row in rows])
    names = _names(rows)
    # A messy home offers more of everything, so each run is measured against its home's mean.
    correlation = np.corrcoef((gains - [gains[seeds == seed].mean(axis=0) for seed in seeds]).T)
    figure = Figure(figsize=(7, 5.6), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(correlation, cmap="RdBu", vmin=-1, vmax=1)
    for (row, column), value in np.ndenumerate(correlation):
        colour = "white" if abs(value) > 0.6 else "black"
        axes.text(column, row, f"{value:.2f}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(names)), names, rotation=35, ha="right")
    axes.set_yticks(range(len(names)), names)
    axes.set_title(f"Synergy (blue) and conflict (red), {len(rows)} runs")
    figure.colorbar(image, label="correlation of gains within a home")
    return figure


def _trade_off(rows: list[Row]) -> Figure:
    """Plot the gains in two dimensions as weight moves from one to the other."""
    shares = sorted({row["arm"] for row in rows}, key=float)
    points = [
        [
            np.mean([row["value_gain"][name] for row in rows if row["arm"] == share])
            for name in TRADED
        ]
        for share in shares
    ]
    figure = Figure(figsize=(6, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(*np.transpose(points), marker="o")
    offsets = itertools.cycle([(-24, -11), (7, 3)])  # neighbours may lie close together
    for share, (x, y) in zip(shares, points, strict=True):
        axes.annotate(share, (x, y), xytext=next(offsets), textcoords="offset points")
    axes.margins(0.1)
    axes.set_xlabel(f"net gain in {TRADED[0]}")
    axes.set_ylabel(f"net gain in {TRADED[1]}")
    axes.set_title(f"The weight of {TRADED[1]} from 0 to 1; {TRADED[0]} has the rest", fontsize=11)
    return figure
