# The scripts install what is missing; see scripts/tools.sh.
SHELL := bash
LISTEN ?= 127.0.0.1:8080

.PHONY: run dist site develop binaries test lint bench package

run: dist
	target/release/mcp-vet serve --site dist --listen $(LISTEN) $(if $(CONFIG),--config $(CONFIG),--config dist/config.json)

dist: binaries site

binaries:
	source scripts/tools.sh && need_rust && cargo build --locked --release -p mcp-vet -p mcp-vet-proxy

site:
	scripts/build-site

develop:
	scripts/build-site serve

test: dist
	scripts/test

lint: site
	scripts/lint

bench: dist
	scripts/bench

package: dist
	scripts/package
