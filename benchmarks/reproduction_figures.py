"""The paper's figures 1 and 2, on the validation meetings."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from reproduction_runs import HIERARCHICAL, ROUGES, Runs, per_meeting

TITLES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeLsum": "ROUGE-L", "words": "Words"}


def draw_figures(runs: Runs, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    figure, panels = _panels(["Intra-sentence diversity", "Inter-sentence diversity"])
    for panel, name in zip(panels, ("intra", "inter"), strict=True):
        panel.plot(runs.betas, _curve(runs, "HIER", name), marker="o", label="free running")
        forced = per_meeting(runs.teacher_forced("HIER", "validation"), name).mean()
        panel.axhline(forced, color="grey", linestyle="--", label="teacher forcing")
        panel.set_ylim(0, 1.15 * panel.get_ylim()[1])
    panels[0].legend()
    figure.savefig(folder / "reproduction-diversity.png")

    figure, panels = _panels(list(TITLES.values()))
    for panel, name in zip(panels, (*ROUGES, "words"), strict=True):
        for system, marker in zip(HIERARCHICAL, "os^D", strict=True):
            panel.plot(runs.betas, _curve(runs, system, name), marker=marker, label=system)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.savefig(folder / "reproduction-rouge.png")


def _panels(titles: list[str]) -> tuple[Figure, Any]:
    figure = Figure(figsize=(10, 3.2), dpi=100, layout="constrained")
    panels = figure.subplots(1, len(titles))
    for panel, title in zip(panels, titles, strict=True):
        panel.set(title=title, xlabel="unigram bias β")
    return figure, panels


def _curve(runs: Runs, system: str, name: str) -> list[float]:
    return [per_meeting(runs.decoded(system, beta, "validation"), name).mean() for beta in runs.betas]
