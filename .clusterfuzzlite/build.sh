#!/usr/bin/env bash
# Builds every fuzz target into $OUT with $CXX, $CXXFLAGS and $LIB_FUZZING_ENGINE.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${WORK:-$PWD/build}/respawnlab

cmake -S . -B "$build" -G Ninja --fresh -DCMAKE_BUILD_TYPE=None -DRESPAWNLAB_TOOL=OFF \
  -DRESPAWNLAB_FUZZ_ENGINE="$LIB_FUZZING_ENGINE" -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON \
  -DCMAKE_INSTALL_RPATH="\$ORIGIN/lib"
cmake --build "$build" --target fuzzers

mkdir -p "$OUT/lib"
for source in fuzz/fuzz_*.cpp; do
  target=$(basename "$source" .cpp)
  cp "$build/$target" "$OUT"
  rm -f "$OUT/${target}_seed_corpus.zip"
  zip -qj "$OUT/${target}_seed_corpus.zip" "corpus/seeds/$target"/*
  # The targets run on another machine, which lacks these.
  ldd "$build/$target" | awk '/libhwy|libfmt|libcsv|libpugixml/ { print $3 }' | xargs -r cp -t "$OUT/lib"
done
