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
      - id: restored
        uses: actions/cache/restore@v4
        with:
          path: ~/.cache/emohelp/corpora
          key: corpora-${{ hashFiles('data_manifests/*') }}-latest
          restore-keys: corpora-${{ hashFiles('data_manifests/*') }}-
      - name: Install
        run: make .venv/.with-book,compare
      - name: Download the corpora that the tests use
        id: corpora
        # Without one the tests say what they skipped, and the book shows its stored results.
        run: |
          held=""
          for name in emodb ravdess cremad nemo meld; do
            if .venv/bin/emohelp data "$name"; then
              held="$held-$name"
            else
              echo "::warning::$name could not be downloaded"
            fi
          done
          rm -rf ~/.cache/emohelp/corpora/.*.parts
          echo "key=corpora-${{ hashFiles('data_manifests/*') }}$held" >> "$GITHUB_OUTPUT"
          echo "held=$held" >> "$GITHUB_OUTPUT"
      # A cache cannot be changed, so its key names the corpora in it: a fuller one supersedes it.
      - if: steps.corpora.outputs.held && steps.corpora.outputs.key != steps.restored.outputs.cache-matched-key
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/emohelp/corpora
          key: ${{ steps.corpora.outputs.key }}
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
