#pragma once

#include <claret/claret.hpp>
#include <claret/onnx.hpp>
#include <claret/opencl.hpp>
#include <iostream>

#if __has_include(<clblast.h>)
#include <clblast.h>
#endif

namespace cr = claret;

// What the manual's code uses without declaring it.
namespace manual {

extern cr::array a, b, c, h, u, v, x, y, a16, b16, autocorrelation, batch, bias, counts, edge,
    gains, images, keys, queries, raw, scores, signal, source, sum, taps, tensor, weights, window;
extern cr::sparse_matrix A;
extern cr::kernel k;
extern std::int64_t n, rows, columns, seed, steps;
extern double alpha, beta, dt;
extern std::vector<float> values, entries, host;
extern std::vector<std::int64_t> offsets, indices;
extern int argc;
extern char** argv;
extern std::string text;
extern cl_command_queue queue;
extern cl_mem memory;

cr::expr stencil(const cr::expr&);
void exchange(std::span<const std::byte>, std::span<std::byte>);
void fill(std::span<float>);
void use(std::span<float>);

}  // namespace manual
