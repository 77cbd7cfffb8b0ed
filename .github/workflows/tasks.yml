name: Tasks

on:
  pull_request:

permissions:
  contents: read

env:
  # What pip installs. In a repository of your own: git+<this project's URL>@<commit>
  CURATOR: .
  CURRICULUM: artifacts/curriculum
  HARBOR_ROOT: artifacts/swe_tasks

jobs:
  prove:
    name: ${{ matrix.suite }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        suite: [curriculum, harbor]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install "$CURATOR"

      # This project keeps no tasks of its own. Both steps that make some run only here.
      - name: Make a few chat tasks
        if: matrix.suite == 'curriculum' && env.CURATOR == '.'
        run: curator generate --out "$CURRICULUM"

      - name: Prove the chat tasks
        if: matrix.suite == 'curriculum'
        run: pytest -q -n auto --curriculum --curriculum-dir "$CURRICULUM" --junitxml=junit.xml

      - name: Make a small Harbor pool
        if: matrix.suite == 'harbor' && env.CURATOR == '.'
        run: |
          git clone --quiet https://github.com/pallets/click "$RUNNER_TEMP/click"
          curator create --repo "$RUNNER_TEMP/click" --pr 3781 --output "$HARBOR_ROOT"

      - name: Prove the Harbor tasks that are new or changed
        if: matrix.suite == 'harbor'
        run: >-
          pytest -q -n auto --harbor-lang=all --harbor-root "$HARBOR_ROOT" --harbor-only=new
          --junitxml=junit.xml

      - name: Publish the JUnit report and the listings
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.suite }}
          path: |
            junit.xml
            **/verifiable_tasks.txt
            **/listings.json
