# `goreleaser release --snapshot --clean` builds the archives into dist/; on a tag, `goreleaser release` publishes them.
version: 2
project_name: vtlua

builds:
  - main: ./cmd/vtlua
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    # The game is x64, and on macOS arm64 too.
    targets: [windows_amd64_v1, linux_amd64_v1, darwin_amd64_v1, darwin_arm64_v8.0]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs/*]

checksum:
  name_template: checksums.txt
