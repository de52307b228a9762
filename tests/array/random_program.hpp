#pragma once

#include <vector>

#include "support/support.hpp"

struct host_array {
  cr::dims shape;
  support::doubles elements;
};

struct program_state {
  std::vector<cr::array> on_device;
  std::vector<host_array> on_host;
};

/// Arrays of small whole numbers, whose shapes and type follow from the seed.
program_state random_inputs(unsigned seed, const cr::device& device);

/// Does the same `steps` random statements on the device and on the host: views, shared values,
/// reductions and updates in place. All arithmetic is exact, and the results have the inputs'
/// forms.
program_state run_random_program(unsigned seed, int steps, program_state inputs);
