name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0  # uv cannot install a git URL from a shallow clone.
      - uses: actions/setup-python@v7
        with:
          # The wheel is tried on 3.13; the last one named is the default.
          python-version: |
            3.13
            ${{ matrix.python }}
      - run: .ci/run
