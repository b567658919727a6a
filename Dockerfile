# One image holds all four programs. It runs `baleen` unless it is given another entry point.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY . .
ARG TARGETOS TARGETARCH
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags="-s -w" -o /out/ ./cmd/... \
    && go run ./tools/release -licenses $TARGETOS/$TARGETARCH -out /doc \
    && mkdir /data

FROM gcr.io/distroless/static-debian13:nonroot
COPY --from=build /out/ /usr/local/bin/
COPY --from=build --chown=65532:65532 /data /data
COPY --from=build /doc/ /usr/share/doc/baleen/
# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
WORKDIR /data
EXPOSE 8787
ENTRYPOINT ["baleen"]
