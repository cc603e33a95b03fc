"""Which source files a compiled kernel depends on."""

from pathlib import Path


def sources(folder: Path) -> list[Path]:
    """The files whose code or constants can end up in a kernel of this folder."""
    shared = Path(__file__).parent
    return sorted({*shared.glob("*.py"), shared.with_name("reference.py"), *folder.glob("*.py")})
