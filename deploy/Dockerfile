# Build from the top of the checkout: docker build --file deploy/Dockerfile --tag shelfmatch:0.1.0 .

ARG PYTHON_IMAGE=python:3.11.14-slim-bookworm

# Numba files its compiled code under the CPU's name and features, which by default are the build
# machine's. Naming a family of CPUs makes the cache valid on all of them. x86-64-v3 is every x86 CPU
# with AVX2; for older ones, build with --build-arg X86_CPU=x86-64-v2.
FROM ${PYTHON_IMAGE} AS cpu-amd64
ARG X86_CPU=x86-64-v3
ENV NUMBA_CPU_NAME=${X86_CPU} NUMBA_CPU_FEATURES=""

FROM ${PYTHON_IMAGE} AS cpu-arm64
ENV NUMBA_CPU_NAME=generic

FROM cpu-${TARGETARCH} AS base
ENV PATH=/opt/shelfmatch/bin:${PATH} NUMBA_CACHE_DIR=/var/cache/shelfmatch

FROM base AS build
COPY pyproject.toml README.md LICENSE /opt/source/
COPY matching /opt/source/matching
COPY workers /opt/source/workers
# For semantic ranking too: --build-arg EXTRAS=review,semantic
ARG EXTRAS=review
RUN python -m venv /opt/shelfmatch && pip install --no-cache-dir "/opt/source[${EXTRAS}]"
COPY workers/demo/sample /opt/shelfmatch/sample
# Matching the sample compiles the matcher, and fails the build if the package does not work.
RUN shelfmatch match --catalog /opt/shelfmatch/sample/catalog.csv /opt/shelfmatch/sample/listings.jsonl > /dev/null

FROM base
COPY --from=build /opt/shelfmatch /opt/shelfmatch
# Numba reads a cache only from a folder that it could write to.
COPY --from=build --chown=10001:10001 /var/cache/shelfmatch /var/cache/shelfmatch
USER 10001:10001
# The user has no home folder, and a sentence encoder and its vectors need a cache.
ENV XDG_CACHE_HOME=/var/cache/shelfmatch
ENV SHELFMATCH_METRICS_HOST=0.0.0.0
EXPOSE 9464
ENTRYPOINT ["shelfmatch"]
CMD ["worker"]
