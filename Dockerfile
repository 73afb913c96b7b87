FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY . .
# scripts/release gives the version. With none, the source's own stands.
ARG VERSION
# The runner builds this image in every job. So only the modules that are linked are downloaded, the
# compiler collects less and writes no debugging data, and -O1 halves the time that the grammars take.
RUN GOGC=400 GOMEMLIMIT=1GiB CGO_CFLAGS=-O1 go build -trimpath -buildvcs=false -gcflags=all=-dwarf=false -o /out/bin/diffledger \
    -ldflags="-s -w ${VERSION:+-X github.com/diffledger/diffledger/internal/version.Number=$VERSION}" ./cmd/diffledger \
 && scripts/licences /out/share/doc/diffledger

FROM debian:bookworm-slim
# Debian's git brings Perl and manuals for commands that diffledger never runs.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates git \
 && dpkg --purge --force-depends git-man liberror-perl libperl5.36 perl perl-modules-5.36 2>/dev/null \
 && cd /usr/lib/git-core \
 && rm -f git git-daemon git-http-backend git-http-push git-imap-send git-sh-i18n--envsubst git-shell scalar \
 && ln -s ../../bin/git git \
 && rm -rf /usr/bin/git-shell /usr/bin/scalar /var/lib/apt/lists/* /var/cache/debconf/*-old /var/log/apt /var/log/dpkg.log
# The summary of a job that had to build this image says how to be spared that.
ARG VERSION
ENV DIFFLEDGER_RELEASE=${VERSION:-none}
COPY --from=build /out /usr/local
ENTRYPOINT ["/usr/local/bin/diffledger"]
