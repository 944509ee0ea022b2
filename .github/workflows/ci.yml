name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      matrix:
        python: ["3.11", "3.12"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: models-${{ hashFiles('requirements.txt') }}
      - name: Make room for torch
        run: sudo rm -rf /usr/local/lib/android
      - run: make lint
      - run: make test
      - run: docker compose --profile ollama config --quiet

  services:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    services:
      # The image in docker-compose.yml. Without NEO4J_TEST_URI, the tests start a Neo4j from Maven Central.
      neo4j:
        image: neo4j:5.26-community
        ports:
          - 127.0.0.1:7687:7687
        env:
          NEO4J_AUTH: neo4j/grounded-agents
          NEO4J_db_memory_transaction_max: 512m
        options: >-
          --health-cmd "wget --quiet --spider http://localhost:7474"
          --health-interval 5s --health-retries 30
    env:
      NEO4J_TEST_URI: bolt://127.0.0.1:7687
      NEO4J_TEST_USERNAME: neo4j
      NEO4J_TEST_PASSWORD: grounded-agents
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: models-${{ hashFiles('requirements.txt') }}
      - name: Make room for torch
        run: sudo rm -rf /usr/local/lib/android
      - run: make test-services
