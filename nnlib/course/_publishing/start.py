"""`nnlib start`: a working copy of the notebooks, and JupyterLab on it."""

import itertools
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ...text._files import bundled
from .lessons import CourseError, choose, with_glossary


def copy_notebooks(folder: Path) -> tuple[list[Path], list[Path]]:
    """Add the notebooks that `folder` lacks. Returns those added and those left as they were."""
    added: list[Path] = []
    kept: list[Path] = []
    for part in (".", "solutions"):
        for original in with_glossary(bundled("notebooks") / part, ".ipynb"):
            target = folder / part / original.name
            (added if create(target, original.read_bytes()) else kept).append(target)
    return added, kept


def fresh_copies(folder: Path, lessons: Sequence[str]) -> list[Path]:
    """An untouched copy of each lesson and its solutions, under a name that is still free."""
    made = []
    for original in choose(with_glossary(bundled("notebooks"), ".ipynb"), lessons):
        names = (f"{original.stem}_fresh{n if n > 1 else ''}.ipynb" for n in itertools.count(1))
        name = next(name for name in names if create(folder / name, original.read_bytes()))
        solved = original.parent / "solutions" / original.name
        create(folder / "solutions" / name, solved.read_bytes())
        made.append(folder / name)
    return made


def create(path: Path, content: bytes) -> bool:
    """Write a new file, whole or not at all. False if the name is taken."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # half a notebook would be kept next time, as if it were the student's
        raise
    return True


def split_arguments(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Bare words, and Jupyter's flags with their values: in `--port 9000`, 9000 is no folder."""
    if version("ipywidgets").startswith("7."):  # the course allows it for Colab's sake
        raise CourseError("JupyterLab needs ipywidgets 8. Run: pip install --upgrade ipywidgets")
    from jupyterlab.labapp import LabApp

    words: list[str] = []
    flags: list[str] = []
    wants_value = False
    for argument in arguments:
        is_flag = argument.startswith("-")
        (flags if is_flag or wants_value else words).append(argument)
        wants_value = is_flag and "=" not in argument and argument.lstrip("-") not in LabApp.flags
    return words, flags


def launch(folder: Path, lesson: str, flags: Sequence[str]) -> None:
    """Run JupyterLab until it is stopped. The files in jupyter/ set defaults; flags override them."""
    from jupyterlab.labapp import LabApp

    settings = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))
    if corpora := os.environ.get("NNLIB_DATA"):  # kernels start in another folder
        os.environ["NNLIB_DATA"] = str(Path(corpora).expanduser().resolve())
    if not any("default_url" in flag for flag in flags):  # Jupyter refuses a setting given twice
        flags = [f"--LabApp.default_url=/lab/tree/{lesson}.ipynb", *flags]
    LabApp.launch_instance([f"--ServerApp.root_dir={folder.resolve()}", *flags])
