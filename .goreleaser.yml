# `make dist` is a snapshot, for this machine alone. A release builds every platform, and signs the checksums.
version: 2
project_name: terraform-provider-rancher2
snapshot:
  version_template: "{{ .Env.VERSION }}"

# One build for each platform, since only a whole build can be skipped.
builds:
  - &build
    binary: "{{ .ProjectName }}_v{{ .Version }}"
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    id: linux_amd64
    targets: [linux_amd64]
    skip: '{{ and .IsSnapshot (ne (print .Runtime.Goos "_" .Runtime.Goarch) "linux_amd64") }}'
  - <<: *build
    id: linux_arm64
    targets: [linux_arm64]
    skip: '{{ and .IsSnapshot (ne (print .Runtime.Goos "_" .Runtime.Goarch) "linux_arm64") }}'
  - <<: *build
    id: darwin_amd64
    targets: [darwin_amd64]
    skip: '{{ and .IsSnapshot (ne (print .Runtime.Goos "_" .Runtime.Goarch) "darwin_amd64") }}'
  - <<: *build
    id: darwin_arm64
    targets: [darwin_arm64]
    skip: '{{ and .IsSnapshot (ne (print .Runtime.Goos "_" .Runtime.Goarch) "darwin_arm64") }}'
  - <<: *build
    id: windows_amd64
    targets: [windows_amd64]
    skip: '{{ and .IsSnapshot (ne (print .Runtime.Goos "_" .Runtime.Goarch) "windows_amd64") }}'
  - <<: *build
    id: windows_arm64
    targets: [windows_arm64]
    skip: '{{ and .IsSnapshot (ne (print .Runtime.Goos "_" .Runtime.Goarch) "windows_arm64") }}'

archives:
  - formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]
checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  extra_files: &manifest
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"
signs:
  - artifacts: checksum
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]
release:
  extra_files: *manifest
