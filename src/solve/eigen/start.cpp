#include "solve/eigen/start.hpp"

#include <cmath>

#include "claret/creation.hpp"
#include "claret/elementwise.hpp"
#include "claret/reduce.hpp"
#include "runtime/fail.hpp"
#include "solve/krylov.hpp"
#include "solve/options.hpp"

namespace claret::detail {
namespace {

double largest_magnitude(const array& x) { return max(abs(x)).item<double>(); }

}  // namespace

expr plain_norm(const expr& x) { return sqrt(sum(real(conj(x) * x))); }

eigen_start start_for(std::string_view operation, const linear_operator& a,
                      const eigen_options& options) {
  const std::int64_t n = a.shape()[0];
  if (n != a.shape()[1] || n == 0) {
    fail("{}: the shape {} has no eigenvalues", operation, to_string(a.shape()));
  }
  if (a.is_distributed()) fail("{}: distributed operators are not supported", operation);
  if (!(options.rtol.value_or(0) >= 0) || options.max_products < 1) {
    fail("{}: rtol must not be negative, and max_products must be positive", operation);
  }

  const device home = a.matrix() ? a.matrix()->device() : default_device();
  const expr given =
      options.v0.has_value() ? expr(options.v0) : random::normal({n}, 0, dtype::f32, home);
  // A function tells its type only by what it returns.
  const dtype type = promote_types(a(given).dtype(), promote_types(given.dtype(), dtype::f32));
  const array vector = astype(given, type);
  const double peak = largest_magnitude(vector);
  if (!std::isnormal(peak)) fail("{}: the start vector must be finite and not zero", operation);
  const array bounded = vector / peak;

  // A start vector can lie near the null space; a random one does not.
  const double gain = largest_magnitude(
      a(options.v0.has_value() ? astype(random::normal({n}, 0, dtype::f32, vector.device()), type)
                               : expr(bounded)));
  if (!std::isfinite(gain)) fail("{}: the operator gives NaN or infinity", operation);
  const double unit = gain > 0 ? std::ldexp(1, std::ilogb(gain)) : 1;
  return {bounded / plain_norm(bounded),
          rtol_for(type, options.rtol),
          {a.shape(), [a, unit](const expr& x) { return a(x) * (1 / unit); }},
          unit};
}

}  // namespace claret::detail
