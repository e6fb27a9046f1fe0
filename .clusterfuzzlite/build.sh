#!/usr/bin/env bash
# Builds every fuzz target into $OUT with $CXX, $CXXFLAGS and $LIB_FUZZING_ENGINE.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${WORK:-$PWD/build}/respawnlab

# Only the subjects guide libFuzzer, so its instrumentation moves from all code to theirs.
guide=-fsanitize=fuzzer-no-link coverage=''
[[ $CXXFLAGS != *$guide* ]] || coverage="$guide;-fsanitize-coverage-ignorelist=$PWD/fuzz/libraries.ignorelist"

# The system's fmt is built for libstdc++, and these builds have libc++.
cmake -S . -B "$build" -G Ninja --fresh -DCMAKE_BUILD_TYPE=None -DRESPAWNLAB_TOOL=OFF \
  -DCMAKE_CXX_FLAGS="${CXXFLAGS//$guide/}" -DRESPAWNLAB_FUZZ_COVERAGE="$coverage" \
  -DRESPAWNLAB_FUZZ_ENGINE="$LIB_FUZZING_ENGINE" -DRESPAWNLAB_FMT=fmt::fmt-header-only \
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_CXX_SCAN_FOR_MODULES=OFF \
  -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON -DCMAKE_INSTALL_RPATH="\$ORIGIN/lib"
cmake --build "$build" --target fuzzers --parallel "$(nproc)"

mkdir -p "$OUT/lib"
cp fuzz/options/* "$OUT"
for source in fuzz/fuzz_*.cpp; do
  target=$(basename "$source" .cpp)
  cp "$build/$target" "$OUT"
  rm -f "$OUT/${target}_seed_corpus.zip"
  zip -qj "$OUT/${target}_seed_corpus.zip" "corpus/seeds/$target"/*
  # The targets run on another machine, which lacks these.
  ldd "$build/$target" | awk '/libhwy|libcsv|libpugixml|libGeographicLib/ { print $3 }' | xargs -r cp -t "$OUT/lib"
done
