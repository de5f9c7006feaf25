# Apart from the other checks, since it compiles everything twice more.
name: Install
on: [push, pull_request]

permissions:
  contents: read

jobs:
  install:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: bash .ci/install
