name: book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/cache@v4
        with:
          path: ~/.cache/emohelp/corpora
          key: corpora-${{ hashFiles('data_manifests/*') }}
      - name: Install
        run: make .venv/.with-compare
      - name: Download the corpora that the tests use
        # Without them the tests say what they skipped, and the book shows its stored results.
        continue-on-error: true
        run: .venv/bin/emohelp data emodb ravdess cremad nemo meld
      - name: Test
        run: .ci/run
      - name: Build the book
        run: make book
        env:
          EMOHELP_OFFLINE: "1"
          EMOHELP_WITHOUT: encoder
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _build/html

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
