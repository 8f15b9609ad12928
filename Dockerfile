ARG BASE=debian:trixie-slim

FROM ${BASE} AS build
WORKDIR /src
# The tools have a layer of their own, so that a change to the source does not install them again.
COPY scripts/setup.sh scripts/
RUN bash -c 'source scripts/setup.sh && need_build_tools'
COPY . .
# The launcher makes its AOT cache in the final stage, for that Java and that folder.
# Debian's modules hold over 700 MB of debug files, which jlink would copy.
RUN scripts/build \
    && mkdir -p /out/opt && tar -xzf target/dwarfline-*.tar.gz -C /out/opt \
    && modules=$(sed -En 's/^ *requires (static )?((java|jdk)\..*);/\2/p' src/main/java/module-info.java | paste -sd,) \
    && jlink --add-modules "java.logging,$modules" \
        --strip-debug --exclude-files='**.debuginfo' --no-header-files --no-man-pages --output /out/opt/java \
    && find /out/opt/java -name '*.so' -exec strip --strip-unneeded {} +

FROM ${BASE}
RUN apt-get -qq update && apt-get -qq install -y --no-install-recommends libdw1t64 libisal2 && rm -rf /var/lib/apt/lists/*
COPY --from=build /out /
ENV JAVA_HOME=/opt/java PATH=/opt/dwarfline/bin:/usr/local/bin:/usr/bin:/bin DEBUGINFOD_CACHE_PATH=/cache
RUN dwarfline --version && test -s /opt/dwarfline/lib/aot/cache && install -d -o 10001 -g 10001 /cache /data
USER 10001:10001
WORKDIR /data
ENTRYPOINT ["dwarfline"]
CMD ["--help"]
