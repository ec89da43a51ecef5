# The scripts install what is missing; see scripts/tools.sh.
SHELL := bash
LISTEN ?= 127.0.0.1:8080

.PHONY: run quick quick-binaries quick-site develop test lint dist binaries site bench package

# The quick build, for trying and testing: target/debug and target/site.

run: quick
	target/debug/mcp-vet serve --site target/site --listen $(LISTEN) $(if $(CONFIG),--config $(CONFIG))

# Each half has stretches that use one core only.
quick:
	source scripts/tools.sh && need_rust
	$(MAKE) --no-print-directory -j2 quick-binaries quick-site

quick-binaries:
	source scripts/tools.sh && need_rust && cargo build --locked -p mcp-vet -p mcp-vet-proxy

quick-site:
	scripts/build-site quick

develop:
	scripts/build-site develop

test: quick-site
	scripts/test

lint: quick-site
	scripts/lint

# The small and fast build, for shipping: target/release and dist.

dist: binaries site

binaries:
	source scripts/tools.sh && need_rust && cargo build --locked --release -p mcp-vet -p mcp-vet-proxy

site:
	scripts/build-site small

bench: dist
	scripts/bench

package: dist
	scripts/package
	source scripts/tools.sh && need_node_modules && scripts/package-program
