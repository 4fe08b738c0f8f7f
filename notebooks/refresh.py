"""Runs the notebooks again and stores their outputs. `make notebooks` runs it; name some to run only those."""

import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = sorted(Path(__file__).parent.glob("*.ipynb"))
_WIDGET = "application/vnd.jupyter.widget-view+json"


def executed(path):
    """It runs in an empty folder, and keeps nothing that would differ on another machine."""
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        where = {"metadata": {"path": folder}}
        NotebookClient(
            notebook,
            timeout=600,
            resources=where,
            record_timing=False,
            store_widget_state=False,
        ).execute()
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = _lasting(cell.outputs)
    return notebook


def _lasting(outputs):
    kept = []
    for output in outputs:
        if _WIDGET in output.get("data", {}):
            output.data = {"text/plain": "(Run this cell to get its sliders.)"}
        if output.get("name") == "stdout" and kept and kept[-1].get("name") == "stdout":
            kept[-1].text += output.text
        elif output.get("name") != "stderr":  # progress, and notes about compiling
            kept.append(output)
    return kept


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or NOTEBOOKS):
        path.write_bytes(f"{nbformat.writes(executed(path))}\n".encode())
        print(f"Refreshed {path.name}")
