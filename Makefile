# Thin wrappers over the CMake presets. Each installs the Debian or Ubuntu packages that it lacks.
JOBS ?= $(shell nproc)
BUILD := build/release

.PHONY: library run deb test bench clean

run: library
	$(BUILD)/claret solve --poisson 64

deb: library
	@scripts/install_packages.sh deb
	cd $(BUILD) && cpack

library:
	@scripts/install_packages.sh build
	cmake --preset release -DCLARET_BUILD_TESTS=OFF -DCLARET_BUILD_BENCHMARKS=OFF
	cmake --build --preset release -j $(JOBS)

test:
	@scripts/install_packages.sh build test
	cmake --preset release -DCLARET_BUILD_TESTS=ON -DCLARET_BUILD_BENCHMARKS=OFF
	cmake --build --preset release -j $(JOBS)
	ctest --preset release -j $(JOBS)

# ROWS picks rows by the start of their names: make bench ROWS="A S1"
bench:
	@scripts/install_packages.sh build bench
	cmake --preset release -DCLARET_BUILD_BENCHMARKS=ON
	cmake --build --preset release -j $(JOBS) --target claret_bench
	$(BUILD)/bench/claret_bench $(ROWS) $(BUILD)/bench.json

clean:
	rm -rf build
