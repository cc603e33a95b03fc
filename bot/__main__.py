"""`python -m bot` is the same as `fantan`."""

from bot.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
