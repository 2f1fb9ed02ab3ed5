name: Test and publish

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.13-bookworm # .ci/run takes Chromium and R from Debian
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: bash .ci/run
        env:
          REPO_URL: ${{ github.server_url }}/${{ github.repository }}
          # For the 404 page, the sitemap, and the install command without JavaScript.
          SITE_URL: https://${{ github.repository_owner }}.github.io/${{ github.event.repository.name }}/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    if: github.event_name == 'push' && github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
