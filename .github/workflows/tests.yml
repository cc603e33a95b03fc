name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    name: Every check, on Debian
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm
      options: --init  # which reaps the processes that tests kill
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: bash .ci/run

  platforms:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --constraint constraints.txt --editable ".[test]"
      # With CI unset, the tests that need PostgreSQL or Chromium are skipped. The job above runs them.
      - run: CI='' python -m pytest --quiet --numprocesses 2 -m "not slow"
        shell: bash
      - run: python -m pytest --quiet tests/wire/test_first_day.py

  image:
    name: The Docker image
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: docker compose build
        env:
          DISCORD_TOKEN: not.a.token
      - run: docker compose run --rm fantan check --offline
        env:
          DISCORD_TOKEN: not.a.token
