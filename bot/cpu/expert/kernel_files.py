"""Which source files a compiled kernel depends on."""

from pathlib import Path


def sources(folder: Path) -> list[Path]:
    """The files whose code or constants can end up in a kernel of this folder."""
    return sorted({*folder.glob("*.py"), Path(__file__).parents[1] / "reference.py"})
