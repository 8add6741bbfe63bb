"""What a notebook shows, through a real kernel."""

import base64
import io

import nbformat
import numpy as np
import pytest
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient
from PIL import Image

CELLS = {
    "start": "import simlab\n"
    "table = simlab.henchmen(teams=[1, 2], per_hero=[2, 4], casual=False, tactics='blaster', precision=10)",
    "plain": "simlab.chart(table)",
    "pyplot": "import matplotlib.pyplot as plt\nplt.close(plt.figure())\nsimlab.chart(table)",
    "tight": "import io\nfrom IPython.display import Image\n"
    "simlab.chart(table).savefig(file := io.BytesIO(), bbox_inches='tight', dpi=100)\nImage(file.getvalue())",
    "bar": "from simlab.studies import runner\nprint(runner._Bar.is_seen())",
}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in CELLS.values()])
    manager = AsyncKernelManager(transport="ipc", ip=str(tmp_path_factory.mktemp("k") / "k"))
    NotebookClient(notebook, manager, timeout=300).execute(cleanup_kc=True)
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def inked(outputs):
    """The picture without its margins."""
    (png,) = (output["data"]["image/png"] for output in outputs if "data" in output)
    ink = np.asarray(Image.open(io.BytesIO(base64.b64decode(png))).convert("L")) < 200
    rows, columns = np.nonzero(ink)
    return ink[rows.min() : rows.max(), columns.min() : columns.max()]


@pytest.mark.parametrize("how", ["pyplot", "tight"])
def test_a_chart_keeps_its_title_legend_and_caption(shown, how):
    plain, other = inked(shown["plain"]), inked(shown[how])
    assert other.shape == pytest.approx(plain.shape, abs=3)
    for part, same_part in zip(np.array_split(plain, 5), np.array_split(other, 5), strict=True):
        assert same_part.sum() == pytest.approx(part.sum(), rel=0.15)


def test_a_notebook_shows_progress(shown):
    assert shown["bar"][0]["text"] == "True\n"
