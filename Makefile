# One build answers to the last version of each of the incumbent's majors, unless VERSION names another.
versions := $(patsubst v%,%,$(or $(strip $(VERSION)),13.99.0 14.99.0 15.99.0))
override VERSION := $(lastword $(versions))
# The flags of a release, for everything: all targets then share one build cache, and a rebuild has the same checksum.
export CGO_ENABLED := 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath -buildvcs=false
# A pinned program, installed into .tools on first use.
tool = "$$(go run ./tools/tool $(1))"
build = go build -ldflags '-s -w -X main.version=$(VERSION)' -o
installer = go run ./tools/install -versions '$(versions)' -cli '$(CLI)' -mirror "$(call path,$(MIRROR))"
# The shell leaves a ~ in a variable as it is.
path = $(if $(filter ~/%,$(firstword $(1))),$(subst ~/,$(HOME)/,$(1)),$(1))
# Packages take turns on a real Rancher, since some switch its login providers. Only provisioning, which mostly waits for its node, runs beside them.
testacc = RANCHER_TESTACC=1 go test -count 1 -timeout 120m -p 1 -parallel 4 -run '^TestAcc'
comma := ,
platforms = $(subst /,_,$(subst $(comma), ,$(or $(PLATFORMS),$(shell go env GOOS)_$(shell go env GOARCH))))

# The suites make much garbage, and have memory to spare.
test faults compat versions twins ports: export GOGC := 400

# A cache that checkouts share gives findings under another checkout's paths, which the exclusions do not match.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache

.PHONY: help build install uninstall switch switch-back dist standin demo test faults race testacc compat versions bench migration port retire ports twins lint docs

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/terraform-provider-rancher2
	$(build) bin/terraform-provider-rancher2 .

install: build ## Install it as rancher/rancher2 for this user; VERSION=13.1.4 for a pinned version
	@$(installer) install bin/terraform-provider-rancher2

uninstall: ## Undo make install
	@$(installer) uninstall

switch: build ## Install it, and switch PROJECT=folder to it; MIRROR=folder also locks that mirror's platforms
	@$(installer) switch bin/terraform-provider-rancher2 "$(call path,$(PROJECT))"

switch-back: ## Uninstall it, and take PROJECT=folder back to the incumbent
	@$(installer) switch-back "$(call path,$(PROJECT))"

dist: ## Build the Registry's archive, checksums and manifest into dist/, and dist/mirror for PLATFORMS='linux_amd64 darwin_arm64'
	VERSION='$(VERSION)' $(call tool,goreleaser) release --snapshot --clean --skip=sign
	cp terraform-registry-manifest.json dist/terraform-provider-rancher2_$(VERSION)_manifest.json
	$(foreach p,$(platforms),GOOS=$(firstword $(subst _, ,$(p))) GOARCH=$(lastword $(subst _, ,$(p))) $(build) dist/builds/$(p) . &&) true
	@$(installer) mirror dist/builds dist/mirror

standin: ## Build bin/rancher-standin, a Rancher to try the provider on
	go build -o bin/rancher-standin ./tools/rancher-standin

demo: build ## Apply, check and destroy examples/demo on the stand-in
	go run ./tools/demo bin/terraform-provider-rancher2

test: ## Run the unit and acceptance tests, on the stand-in
	@go run ./tools/tool provider any-terraform >/dev/null
	RANCHER_TESTACC= go test -timeout 30m -parallel 4 ./...

faults: ## Try every fault at every request of every type; SEED=7 picks the order
	go test -count 1 -timeout 90m -v ./test/faults -run '^Test(Sweep|Awkward)' -all $(if $(SEED),-seed '$(SEED)')

race: ## Run the tests whose provider is in-process under the race detector, which needs a C compiler
	@go run ./tools/tool provider any-terraform >/dev/null
	RANCHER_TESTACC= CGO_ENABLED=1 go test -race -timeout 90m -parallel 4 ./shared/... ./framework/... ./legacy/... \
		./internal/... ./test/faults ./test/properties ./test/kit/standin ./test/twins

testacc: ## Run the acceptance tests on the Rancher in RANCHER_URL, as the admin in RANCHER_TOKEN_KEY
	@test -n "$$RANCHER_URL" -a -n "$$RANCHER_TOKEN_KEY" || { echo "Set RANCHER_URL and RANCHER_TOKEN_KEY (and RANCHER_CA_CERTS if need be)."; exit 1; }
	@go run ./tools/tool provider any-terraform >/dev/null
	@export RANCHER_TESTACC_LEFT_OUT="$$(mktemp)"; \
		$(testacc) ./legacy/provisioning & provisioning=$$!; \
		$(testacc) $$(go list ./... | grep -v /legacy/provisioning); status=$$?; \
		wait $$provisioning || status=1; \
		echo "Left out, and why:"; sort "$$RANCHER_TESTACC_LEFT_OUT"; rm "$$RANCHER_TESTACC_LEFT_OUT"; exit $$status

compat: ## Compare with the incumbent's binary, and open the states of earlier releases; SCENARIOS='user|token' picks scenarios
	@go run ./tools/tool provider any-terraform incumbent >/dev/null
	RANCHER_TESTACC= go test -count 1 -timeout 90m -parallel 4 -v -tags compat ./test/compat ./test/release \
		-run '$(if $(SCENARIOS),^Test(Schema|Incumbent)/^($(SCENARIOS))$$,^Test(Schema|Incumbent|Released))'

versions: ## Run every scenario on every other version of the stand-in; SCENARIOS='user|token' picks scenarios
	@go run ./tools/tool provider any-terraform >/dev/null
	RANCHER_TESTACC= go test -count 1 -timeout 90m -parallel 4 ./test/scenarios \
		-run '^TestScenarioOnOtherVersions$$//$(if $(SCENARIOS),^($(SCENARIOS))$$)' -every-version

bench: ## Measure both providers on the stand-in, or on the Rancher in RANCHER_URL; BENCH=Estate/admin/ours picks some
	@go run ./tools/tool provider terraform incumbent >/dev/null
	$(if $(RANCHER_URL),@echo "The benchmarks will create and destroy up to 1$(comma)001 objects at a time on $$RANCHER_URL.")
	RANCHER_TESTACC=$(if $(RANCHER_URL),1) go test -timeout 60m -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x ./test/bench

migration: ## Show each SDKv2 type as ported, ready or blocked
	@go run ./tools/port

port: ## Write the framework port of TYPE=rancher2_x and of its data source; data.rancher2_x is that alone
	@go run ./tools/port port '$(TYPE)'

retire: ## Delete the SDKv2 twins of the ported TYPE=rancher2_x
	@go run ./tools/port retire '$(TYPE)'

ports: ## Port every ready type in a scratch copy, check the ports, retire the twins, and check again
	RANCHER_TESTACC= go test -count 1 -timeout 60m -v ./tools/kit -run '^TestEveryReadyType' -all

twins: ## Hold the ported types, or TYPE=rancher2_x, to their SDKv2 twins
	RANCHER_TESTACC= go test -count 1 -timeout 30m -parallel 4 ./test/twins $(if $(TYPE),-run '/^$(TYPE)$$')

lint: ## Run golangci-lint, go vet and actionlint
	$(call tool,golangci-lint) run ./...
	go vet -tags compat ./...
	$(call tool,actionlint) .github/workflows/*.yml

docs: ## Generate the manual's reference pages and lists; CHECK=1 only reports stale ones
	go run ./tools/docs $(if $(CHECK),-check)
