# Also under Node, Go and Rust, whose official images have a C toolchain too.
ARG PARENT
FROM $PARENT
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        g++ make cmake ninja-build pkg-config autoconf automake libtool \
        libssl-dev zlib1g-dev procps \
 && rm -rf /var/lib/apt/lists/*
