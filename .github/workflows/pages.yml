# Publishes the site once Settings > Pages > Source is "GitHub Actions". Until then it does nothing.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  setting:
    runs-on: ubuntu-latest
    permissions:
      pages: read
    outputs:
      source: ${{ steps.pages.outputs.source }}
    steps:
      - id: pages
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          source=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .build_type) || source=none
          echo "source=$source" >> "$GITHUB_OUTPUT"
          if [ "$source" != workflow ]; then
            echo "::notice::To publish the site, set Settings > Pages > Source to GitHub Actions."
          fi

  build:
    needs: setting
    if: needs.setting.outputs.source == 'workflow'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: pip install -e ".[site]"
      - run: plumbfit-site "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
