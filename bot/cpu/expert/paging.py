"""A released name, which the bot itself no longer uses."""


def release_llvm() -> None:
    """Nothing to do: the kernel drops idle pages of code by itself when memory is short."""
