# OSS-Fuzz's builder, based on Ubuntu 24.04: older ones do not package Highway or fast_float.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y ninja-build zip libglm-dev libhwy-dev libfmt-dev \
    nlohmann-json3-dev libfast-float-dev libcereal-dev libcsv-dev libpugixml-dev rapidjson-dev \
    libgeographiclib-dev libhowardhinnant-date-dev libnanoflann-dev
COPY . $SRC/respawnlab
WORKDIR $SRC/respawnlab
RUN printf '#!/bin/sh\nexec "$SRC/respawnlab/.clusterfuzzlite/build.sh"\n' >$SRC/build.sh
