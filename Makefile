# Every target sets up what it needs. ARGS is passed on, as in `make run ARGS="--port 7500"`.
BIN := .venv/bin
COMPILE := build/uv/bin/uv pip compile --quiet --universal --python-version 3.11 --no-header
# Tests start hundreds of processes, which must not each compile the source where Python keeps none.
COMPILE_SOURCE := $(BIN)/python -m compileall -q src services \
	&& $(BIN)/python -c "from trickhall.bots.search import warm_up; warm_up()"

.PHONY: run play test long-test screen-test lint proto bench chaos simulate wheel-check sdk-check deploy-check upgrade-test settings-doc requirements runtime dev servers

run: runtime
	@$(BIN)/trickhall up --install $(ARGS)

play: runtime
	@$(BIN)/trickhall play $(ARGS)

test: servers
	@$(BIN)/python scripts/install_node.py examples/node
	@$(COMPILE_SOURCE)
	$(BIN)/python -m pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder -m "not long and not screens" $(ARGS)

long-test: servers
	@$(BIN)/python scripts/install_servers.py --long
	@$(BIN)/python scripts/install_node.py .
	@$(COMPILE_SOURCE)
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile -m long $(ARGS)

# The monkey, and every screen in the two languages that `long-test` does not measure.
screen-test: servers
	@$(COMPILE_SOURCE)
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile -m screens tests/web $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy --strict src services
	MYPYPATH=src $(BIN)/python -m mypy --strict scripts
	$(BIN)/python scripts/check_imports.py
	$(BIN)/python scripts/check_client.py
	$(BIN)/buf lint proto
	$(BIN)/python scripts/generate_api.py --check
	$(BIN)/python scripts/generate_settings.py --check
	$(BIN)/python scripts/check_breaking.py

proto: dev
	$(BIN)/python scripts/generate_api.py

bench: servers
	@$(COMPILE_SOURCE)
	$(BIN)/python -m benchmarks $(if $(PEERS),--peers "$(PEERS)") $(ARGS)

chaos: servers
	@$(COMPILE_SOURCE)
	$(BIN)/python -m chaos $(ARGS)

simulate: dev
	$(BIN)/python -m simulator $(ARGS)

wheel-check: servers
	$(BIN)/python scripts/check_wheel.py

# Packs the JavaScript SDK, installs it far from the checkout, and uses it and stock Connect clients.
sdk-check: servers
	@$(BIN)/python scripts/install_node.py .
	@$(COMPILE_SOURCE)
	$(BIN)/python -m pytest tests/sdk/check_package.py $(ARGS)

# The image's steps, both overlays and the alerts, as far as they go without a cluster.
deploy-check: servers
	@$(BIN)/python scripts/install_node.py deploy/checks
	$(BIN)/python -m pytest deploy/checks $(ARGS)

# Replaces the last release with this code under load, rolls back, and upgrades again.
upgrade-test: servers
	@$(BIN)/python -m deploy.upgrade.last_release
	@$(COMPILE_SOURCE)
	$(BIN)/python -m pytest deploy/upgrade --capture=no $(ARGS)

settings-doc: dev
	$(BIN)/python scripts/generate_settings.py

# Pins what pyproject.toml asks for. Existing pins stay unless ARGS=--upgrade.
requirements:
	@sh scripts/make_venv.sh build/uv
	build/uv/bin/python -m pip install --quiet uv
	$(COMPILE) $(ARGS) pyproject.toml -o requirements.txt
	$(COMPILE) $(ARGS) pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

runtime:
	@sh scripts/set_up.sh requirements.txt

dev:
	@sh scripts/set_up.sh requirements-dev.txt

servers: dev
	@$(BIN)/python scripts/install_servers.py
