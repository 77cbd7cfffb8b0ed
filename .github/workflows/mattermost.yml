name: Mattermost

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  live:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      CURATOR_MATTERMOST_URL: http://127.0.0.1:8065
      CURATOR_AGREEMENT_EXAMPLES: "500"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install --editable .
      - run: make up
      - name: Prove the curriculum, with the workers racing to set up a fresh server
        run: pytest -n auto --curriculum --curriculum-count 1 --workspace mattermost
      - name: Compare the two workspaces
        run: pytest -n auto tests/chat/workspaces
      - if: failure()
        run: docker compose -f docker/docker-compose.yml logs --tail 200
