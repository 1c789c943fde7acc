PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
LOCK := $(CURDIR)/requirements/lock.txt
STAND_INS := $(CURDIR)/$(VENV)/stand-ins
MODEL_SERVER := $(CURDIR)/$(VENV)/model-server
LAUNCH_RUNNER := $(CURDIR)/$(VENV)/launch-runner
# The folder that holds the public data sets.
DATA ?= ../shared/data
# How many of the VirtualHome graphs the four nodes run in. Each takes about a minute.
GRAPHS ?= 1
# Tests run at once. Each that loads a model takes about 2 GB.
JOBS ?= 2
WITHOUT_SPECIAL_FOLDERS := --ignore test/system --ignore test/data --ignore test/release

# An editable install generates or copies these, so a change to one calls for another install.
INSTALLED := CMakeLists.txt package.xml pyproject.toml setup.py benchmarks/pyproject.toml \
	$(wildcard action/* launch/* msg/* scripts/* srv/*) $(shell find config wheel_support -type f)

# This environment brings its own ROS. Keep one that the shell has sourced out of it.
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH COLCON_PREFIX_PATH PYTHONPATH ROS_DISTRO

.PHONY: install demo gazebo alfworld test test-parts test-system test-long test-data test-release lint

install: $(VENV)/.installed

demo: install
	$(BIN)/value-planner run --minutes 15 --page

test: install
	$(BIN)/pytest --numprocesses $(JOBS) -m "not slow and not long" $(WITHOUT_SPECIAL_FOLDERS)

test-parts: install $(STAND_INS)/installed $(LAUNCH_RUNNER)/installed $(MODEL_SERVER)/bin/llama-server gazebo

gazebo: install
	$(BIN)/value-planner install-gazebo

# For `bench alfworld` alone. It compiles for minutes, and needs an environment of its own.
alfworld: install
	$(PYTHON) -m venv $(VENV)/alfworld
	PATH="$(CURDIR)/$(VENV)/alfworld/bin:$$PATH" pip install --quiet alfworld==0.4.2

test-system: test-parts
	$(BIN)/pytest --numprocesses $(JOBS) -m "slow and not long" $(WITHOUT_SPECIAL_FOLDERS)
	$(BIN)/pytest --numprocesses $(JOBS) -m "not long" test/system

test-long: test-parts
	$(BIN)/pytest --numprocesses $(JOBS) -m long

test-data: install
	$(BIN)/pytest --numprocesses $(JOBS) test/data --data "$(DATA)" --graphs $(GRAPHS)

test-release: install
	$(BIN)/pytest test/release

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/.dependencies: $(wildcard requirements/*.txt)
	$(PYTHON) -m venv $(VENV)
	@echo "Installing the dependencies into $(VENV)"
	$(PIP) install --quiet --constraint "$(LOCK)" torch==2.13.0
	$(PIP) install --quiet --constraint "$(LOCK)" --upgrade pip
	$(PIP) install --quiet --constraint "$(LOCK)" --build-constraint "$(LOCK)" \
		-r requirements/python.txt -r requirements/ros-wheels.txt -r requirements/develop.txt
	touch $@

$(VENV)/.installed: $(VENV)/.dependencies $(INSTALLED)
	@echo "Compiling the ROS interfaces, which takes a minute or two"
	$(PIP) install --quiet --no-deps --build-constraint "$(LOCK)" --editable . --editable benchmarks
	$(BIN)/python -m compileall -q ros_value_planner
	touch $@

$(LAUNCH_RUNNER)/installed: test/system/install-launch-runner | $(VENV)/.dependencies
	test/system/install-launch-runner $(BIN)/python "$(LAUNCH_RUNNER)"

$(STAND_INS)/installed: test/system/install-stand-ins $(shell find test/system/stand_ins -type f) | $(VENV)/.dependencies
	test/system/install-stand-ins $(BIN)/python "$(STAND_INS)" "$(LOCK)"

$(MODEL_SERVER)/bin/llama-server: | $(VENV)/.dependencies
	micromamba create --quiet --yes --prefix "$(MODEL_SERVER)" --channel conda-forge 'llama.cpp=*=cpu*'
