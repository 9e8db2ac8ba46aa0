"""Imports run one way, as the table in docs/architecture.md says."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = {
    ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("src/**/*.py")
}


def imports_of(module):
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found.update(name if name in MODULES else node.module for name in names)
    return found & MODULES.keys()


def part_of(module):
    """As the table names it: a module or subpackage of the library, or the command."""
    return module.removeprefix("hier_summ.").split(".")[0]


def test_no_module_imports_from_a_later_layer_or_in_a_cycle():
    section = (ROOT / "docs/architecture.md").read_text("utf-8").split("## The source")[1].split("\n## ")[0]
    rows = re.findall(r"^\|.*", section, re.M)
    layers = {name: number for number, row in enumerate(rows) for name in re.findall(r"`(\w+)/?`", row)}
    layers["hier_summ"] = layers["hier_summ_cli"]
    assert set(map(part_of, MODULES)) == layers.keys()
    graph = {module: imports_of(module) for module in MODULES}
    assert [
        (one, other) for one in graph for other in graph[one] if layers[part_of(other)] > layers[part_of(one)]
    ] == []
    TopologicalSorter(graph).prepare()  # raises on a cycle


def test_nothing_slow_is_imported_before_it_is_needed():
    script = (
        "import sys, hier_summ_cli.main; print(sorted({'torch', 'transformers'} & sys.modules.keys()));"
        "import hier_summ_cli.summarize; print(sorted({'datasets', 'evaluate', 'peft'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["[]", "[]"]
