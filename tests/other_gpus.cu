// Instantiates every kernel of the library, for GPUs that the tests do not run on.
#include <sumscan/sumscan.cuh>

struct Later {
  __device__ double2 operator()(const double2& /*earlier*/, const double2& later) const { return later; }
};

void instantiate(sumscan::Workspace& workspace, std::uint8_t* bytes, std::uint32_t* words, float* floats,
                 double* doubles, double2* pairs, std::size_t n) {
  sumscan::dot(workspace, bytes, bytes, words, n);
  sumscan::inclusive_scan(workspace, bytes, words, n);
  sumscan::exact_sum(workspace, doubles, doubles, n);
  sumscan::exact_dot(workspace, floats, floats, floats, n);
  sumscan::accurate_inclusive_scan(workspace, floats, floats, n);
  sumscan::reduce(workspace, pairs, pairs, n, Later{}, {});
  sumscan::exclusive_scan(workspace, pairs, pairs, n, Later{}, {});
}
