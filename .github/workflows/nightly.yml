# Fuzzes LLVM's main branch in four shards, and merges them into a store that goes from night to night in the cache.
name: nightly

on:
  schedule:
    - cron: '23 1 * * *'
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: nightly

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 330
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Install the latest snapshot of LLVM
        run: |
          curl -fsSL https://apt.llvm.org/llvm-snapshot.gpg.key | sudo tee /etc/apt/trusted.gpg.d/llvm.asc > /dev/null
          echo 'deb https://apt.llvm.org/noble/ llvm-toolchain-noble main' | sudo tee /etc/apt/sources.list.d/llvm.list
          sudo apt-get update
          version=$(apt-cache pkgnames llvm- | sed -n 's/^llvm-\([0-9]\+\)$/\1/p' | sort -n | tail -n 1)
          sudo apt-get install -y --no-install-recommends "llvm-$version"
          echo "LLVM=$version" >> "$GITHUB_ENV"
      - uses: actions/cache/restore@v4
        with:
          path: nightly
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # Exit code 1 is a new finding, which the report job raises once for all shards.
        run: npm run nightly -- --llvm "$LLVM" --shard "$SHARD" --seed "$GITHUB_RUN_ID" --time 14400 || test $? = 1
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: nightly
          overwrite: true
          retention-days: 7

  report:
    needs: fuzz
    if: always()
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Merge the shards
        run: find shards -name store.json -printf '%h\0' | xargs -0 node dist/refute.js report --out nightly
      - name: Show the summary
        if: always() && hashFiles('nightly/summary.md') != ''
        run: cat nightly/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: always() && hashFiles('nightly/summary.md') != ''
        with:
          path: nightly
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: nightly
          path: nightly
          overwrite: true
