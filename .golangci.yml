version: "2"
run:
  build-tags: [compat]
linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - errchkjson
    - errorlint
    - forcetypeassert
    - gocritic
    - gosec
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        shared:
          files: ["${base-path}/shared/**", "!$test"]
          list-mode: lax
          allow: [terraform-provider-rancher2/shared]
          deny:
            - { pkg: terraform-provider-rancher2/, desc: shared/ imports nothing else of the project }
            - { pkg: github.com/hashicorp/terraform-plugin-sdk, desc: shared/ knows nothing of Terraform }
            - { pkg: github.com/hashicorp/terraform-plugin-framework, desc: shared/ knows nothing of Terraform }
            - { pkg: github.com/hashicorp/terraform-plugin-go, desc: shared/ knows nothing of Terraform }
        rest:
          files: ["${base-path}/shared/rest/**", "${base-path}/shared/wire/**"]
          list-mode: lax
          allow: [terraform-provider-rancher2/shared/wire]
          deny:
            - { pkg: terraform-provider-rancher2/, desc: the transport knows no Rancher type }
        above-rest:
          files: ["$all", "!${base-path}/shared/rest/**", "!$test"]
          deny:
            - { pkg: github.com/rancher/norman, desc: only the transport speaks to norman }
        core:
          files: ["${base-path}/shared/*.go", "!$test"]
          list-mode: lax
          allow: [terraform-provider-rancher2/shared/rest, terraform-provider-rancher2/shared/wire]
          deny:
            - { pkg: terraform-provider-rancher2/, desc: the core knows none of the areas }
        shared-identity:
          files: ["${base-path}/shared/identity/**", "!$test"]
          list-mode: lax
          allow:
            - terraform-provider-rancher2/shared/rest
            - terraform-provider-rancher2/shared/wire
          deny:
            - { pkg: terraform-provider-rancher2/shared/, desc: "the arrows between areas are in docs/maintainers/architecture.md" }
        shared-projects:
          files: ["${base-path}/shared/projects/**", "!$test"]
          list-mode: lax
          allow:
            - terraform-provider-rancher2/shared/rest
            - terraform-provider-rancher2/shared/wire
          deny:
            - { pkg: terraform-provider-rancher2/shared/, desc: "the arrows between areas are in docs/maintainers/architecture.md" }
        shared-manifests:
          files: ["${base-path}/shared/manifests/**", "!$test"]
          list-mode: lax
          allow:
            - terraform-provider-rancher2/shared/rest
            - terraform-provider-rancher2/shared/wire
            - terraform-provider-rancher2/shared/manifests
            - terraform-provider-rancher2/shared/projects
          deny:
            - { pkg: terraform-provider-rancher2/shared/, desc: "the arrows between areas are in docs/maintainers/architecture.md" }
        shared-access:
          files: ["${base-path}/shared/access/**", "!$test"]
          list-mode: lax
          allow:
            - terraform-provider-rancher2/shared/rest
            - terraform-provider-rancher2/shared/wire
            - terraform-provider-rancher2/shared/identity
            - terraform-provider-rancher2/shared/projects
          deny:
            - { pkg: terraform-provider-rancher2/shared/, desc: "the arrows between areas are in docs/maintainers/architecture.md" }
        shared-clusters:
          files: ["${base-path}/shared/clusters/**", "!$test"]
          list-mode: lax
          allow:
            - terraform-provider-rancher2/shared/rest
            - terraform-provider-rancher2/shared/wire
            - terraform-provider-rancher2/shared/identity
            - terraform-provider-rancher2/shared/projects
            - terraform-provider-rancher2/shared/manifests
          deny:
            - { pkg: terraform-provider-rancher2/shared/, desc: "the arrows between areas are in docs/maintainers/architecture.md" }
        shared-auth:
          files: ["${base-path}/shared/auth/**", "!$test"]
          list-mode: lax
          allow:
            - terraform-provider-rancher2/shared/rest
            - terraform-provider-rancher2/shared/wire
            - terraform-provider-rancher2/shared/identity
            - terraform-provider-rancher2/shared/access
          deny:
            - { pkg: terraform-provider-rancher2/shared/, desc: "the arrows between areas are in docs/maintainers/architecture.md" }
        shared-provisioning:
          files: ["${base-path}/shared/provisioning/**", "!$test"]
          list-mode: lax
          allow:
            - terraform-provider-rancher2/shared/rest
            - terraform-provider-rancher2/shared/wire
            - terraform-provider-rancher2/shared/identity
            - terraform-provider-rancher2/shared/clusters
          deny:
            - { pkg: terraform-provider-rancher2/shared/, desc: "the arrows between areas are in docs/maintainers/architecture.md" }
        shared-workloads:
          files: ["${base-path}/shared/workloads/**", "!$test"]
          list-mode: lax
          allow:
            - terraform-provider-rancher2/shared/rest
            - terraform-provider-rancher2/shared/wire
            - terraform-provider-rancher2/shared/projects
            - terraform-provider-rancher2/shared/clusters
          deny:
            - { pkg: terraform-provider-rancher2/shared/, desc: "the arrows between areas are in docs/maintainers/architecture.md" }
        shared-fleet:
          files: ["${base-path}/shared/fleet/**", "!$test"]
          list-mode: lax
          allow:
            - terraform-provider-rancher2/shared/rest
            - terraform-provider-rancher2/shared/wire
            - terraform-provider-rancher2/shared/identity
            - terraform-provider-rancher2/shared/projects
            - terraform-provider-rancher2/shared/clusters
          deny:
            - { pkg: terraform-provider-rancher2/shared/, desc: "the arrows between areas are in docs/maintainers/architecture.md" }
        legacy:
          files: ["${base-path}/legacy/**", "!$test"]
          deny:
            - { pkg: terraform-provider-rancher2/framework, desc: the halves never import each other }
            - { pkg: terraform-provider-rancher2/internal/bridge, desc: the bridge is above the halves }
            - { pkg: github.com/hashicorp/terraform-plugin-framework, desc: this is the SDK half }
        areas:
          files: ["${base-path}/legacy/*/**", "!${base-path}/legacy/internal/resource/**", "!$test"]
          deny:
            - { pkg: github.com/hashicorp/terraform-plugin-sdk, desc: a declaration knows only the mapper and the life cycle }
        framework:
          files: ["${base-path}/framework/**", "!$test"]
          deny:
            - { pkg: terraform-provider-rancher2/legacy, desc: the halves never import each other }
            - { pkg: terraform-provider-rancher2/internal/bridge, desc: the bridge is above the halves }
            - { pkg: github.com/hashicorp/terraform-plugin-sdk, desc: this is the framework half }
        common:
          files: ["${base-path}/internal/**", "!${base-path}/internal/bridge/**", "!$test"]
          deny:
            - { pkg: terraform-provider-rancher2/legacy, desc: what serves both halves knows neither }
            - { pkg: terraform-provider-rancher2/framework, desc: what serves both halves knows neither }
            - { pkg: terraform-provider-rancher2/internal/bridge, desc: the bridge is above the halves }
            - { pkg: github.com/hashicorp/terraform-plugin-sdk, desc: what serves both halves knows neither }
            - { pkg: github.com/hashicorp/terraform-plugin-framework, desc: what serves both halves knows neither }
        below-behaviour:
          files: ["${base-path}/internal/{lifecycle,mapping,check,catalog}/**", "!$test"]
          deny:
            - { pkg: terraform-provider-rancher2/internal/behaviour, desc: a type's behaviour is above the life cycle }
        below-lifecycle:
          files: ["${base-path}/internal/{mapping,check,catalog}/**", "!$test"]
          deny:
            - { pkg: terraform-provider-rancher2/internal/lifecycle, desc: the life cycle is above the mapper }
        below-mapping:
          files: ["${base-path}/internal/{check,catalog}/**", "!$test"]
          deny:
            - { pkg: terraform-provider-rancher2/internal/mapping, desc: the mapper is above the rules and the tables }
        provider:
          files: ["${base-path}/main.go", "${base-path}/{shared,legacy,framework,internal}/**", "!$test"]
          deny:
            - { pkg: terraform-provider-rancher2/test/, desc: no test code is linked into the provider }
            - { pkg: terraform-provider-rancher2/tools/, desc: no tool is linked into the provider }
            - { pkg: github.com/hashicorp/terraform-plugin-testing, desc: no test code is linked into the provider }
            - { pkg: k8s.io/client-go, desc: it would add tens of megabytes to the binary }
            - { pkg: k8s.io/api/, desc: it would add tens of megabytes to the binary }
            - { pkg: k8s.io/apimachinery/pkg/util/managedfields, desc: only the stand-in merges fields as Kubernetes does }
        standin:
          files: ["${base-path}/test/kit/standin/**", "!$test"]
          list-mode: lax
          allow: [terraform-provider-rancher2/test/kit/standin]
          deny:
            - { pkg: terraform-provider-rancher2/, desc: a wrong wire name must fail on the stand-in as it would on Rancher }
    gosec:
      excludes:
        - G101 # Attribute names such as "secret_key" are not credentials.
  exclusions:
    presets: [std-error-handling]
    rules:
      # Test doubles, harnesses and maintainers' commands run programs, write files and use seeded randomness by design.
      - path: (_test\.go|^(test|tools)/)
        linters: [gosec]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [terraform-provider-rancher2]
