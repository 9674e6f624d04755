import base64
import io
import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
from PIL import Image

from nnlib.course._publishing.build import build, outdated
from nnlib.course._publishing.lessons import CourseError, with_glossary
from nnlib.course.figures.loss_table import margins

ROOT = Path(__file__).parents[3]
SOURCES = with_glossary(ROOT / "notebooks" / "source", ".py")
LESSON = """\
# %% nbgrader={"solution": true, "grade_id": "double"}
def double(x):
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION

# %%
from nnlib.course.figures.loss_table import margins
from nnlib.text import load_sentiment

print(load_sentiment().source)
margins()
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    return tmp_path / "source" / "99_test.py"


@pytest.mark.parametrize("lesson", SOURCES, ids=lambda path: path.stem)
def test_the_built_notebooks_match_their_source(lesson):
    assert not outdated(lesson), f"run: nnlib build {lesson.stem}"
    built = ROOT / "notebooks" / f"{lesson.stem}.ipynb"
    assert built.stat().st_size < 600_000
    code = [cell for cell in nbformat.read(built, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))


def test_every_notebook_has_a_source():
    for folder in ("notebooks", "notebooks/solutions"):
        assert [p.stem for p in with_glossary(ROOT / folder, ".ipynb")] == [p.stem for p in SOURCES]


def test_every_link_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("data/*.md")]
    texts = {page: page.read_text(encoding="utf-8") for page in pages}
    for path in ROOT.glob("notebooks/**/*.ipynb"):
        if ".ipynb_checkpoints" not in path.parts:
            cells = nbformat.read(path, 4).cells
            texts[path] = "\n".join(c.source for c in cells if c.cell_type == "markdown")
    for path, text in texts.items():
        for link in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", re.sub(r"`.*?`|\$.*?\$", "", text)):
            assert (path.parent / link).exists(), f"{path.name} links to {link}"
            if path.suffix == ".ipynb":  # a student's folder holds nothing else
                assert link.endswith(".ipynb"), f"{path.name} links to {link}"


def test_both_editions_and_a_rebuild_that_changes_no_byte(source):
    source.write_text(LESSON)
    student, solved = (nbformat.read(path, 4).cells[1:] for path in build(source))
    assert "2 * x" not in student[0].source and "NotImplementedError" in student[0].source
    assert solved[0].source == "def double(x):\n    return 2 * x" and not solved[1].outputs
    printed, figure, _ = student[1].outputs
    assert printed.text == "course\n"  # even where the real corpus is installed
    assert set(figure.data) == {"image/png", "text/plain"}
    stored, drawn = base64.b64decode(figure.data["image/png"]), margins().image.value
    colors = (
        np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), int) for png in (stored, drawn)
    )
    assert np.abs(np.subtract(*colors)).max() <= 12  # the palette changes no line's color
    assert build(source) == outdated(source) == []

    source.write_text(LESSON.replace("2 * x", "x + x"))
    assert source.parents[1] / "solutions" / "99_test.ipynb" in outdated(source)


def test_a_lesson_that_fails_writes_nothing(source):
    source.write_text("# %%\nassert 1 > 2, 'a false claim'")
    with pytest.raises(CourseError, match="(?s)99_test.py does not run.*a false claim"):
        build(source)
    assert not list(source.parents[1].glob("**/*.ipynb"))
