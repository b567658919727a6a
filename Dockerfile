# One image holds all four programs. It runs `baleen` unless it is given another entry point.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY . .
ARG TARGETOS TARGETARCH
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w" -o /out/ ./cmd/... \
    && go run ./tools/release -licenses $TARGETOS/$TARGETARCH -out /doc \
    && mkdir /data

# With --target browser, it also has Chromium's headless shell, for pages that need JavaScript.
FROM debian:13-slim AS browser
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates chromium-headless-shell fonts-liberation tini \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /out/ /usr/local/bin/
COPY --from=build --chown=65532:65532 /data /data
COPY --from=build /doc/ /usr/share/doc/baleen/
USER 65532:65532
WORKDIR /data
EXPOSE 8787
# tini reaps the children of browsers that were killed.
ENTRYPOINT ["tini", "--", "baleen"]

FROM gcr.io/distroless/static-debian13:nonroot
COPY --from=build /out/ /usr/local/bin/
COPY --from=build --chown=65532:65532 /data /data
COPY --from=build /doc/ /usr/share/doc/baleen/
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
WORKDIR /data
EXPOSE 8787
ENTRYPOINT ["baleen"]
