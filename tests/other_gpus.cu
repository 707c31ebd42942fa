// Instantiates every kernel of the library, for GPUs and toolkits that the tests do not run on.
// With libcu++ included first, nvcc 12.4 garbles `typename A::B` where A is a local alias of a bare decltype.
#include <cuda_bf16.h>

#include <cuda/std/type_traits>
#include <sumscan/sumscan.cuh>

struct Later {
  __device__ double2 operator()(const double2& /*earlier*/, const double2& later) const { return later; }
};

struct Negate {
  __device__ float operator()(float x) const { return -x; }
};

void instantiate(sumscan::Workspace& workspace, std::uint8_t* bytes, std::uint32_t* words, __nv_bfloat16* halves,
                 float* floats, double* doubles, double2* pairs, std::int64_t* index, std::size_t n) {
  sumscan::dot(workspace, bytes, bytes, words, n);
  sumscan::argmax(workspace, halves, halves, index, n);
  sumscan::inclusive_scan(workspace, bytes, words, n);
  sumscan::exclusive_scan(workspace, sumscan::transformed(floats, Negate{}), floats, sumscan::reversed(n));
  sumscan::exact_sum(workspace, doubles, doubles, n);
  sumscan::exact_dot(workspace, floats, floats, floats, n);
  sumscan::exact_dot(workspace, doubles, doubles, doubles, n);
  sumscan::accurate_inclusive_scan(workspace, floats, floats, n);
  sumscan::var(workspace, halves, floats, n);
  sumscan::logcumsumexp(workspace, floats, floats, n);
  sumscan::reduce(workspace, pairs, pairs, n, Later{}, {});
  sumscan::exclusive_scan(workspace, pairs, pairs, n, Later{}, {});

  sumscan::sum(workspace, floats, floats, sumscan::Rows{n, n});
  sumscan::exact_sum(workspace, doubles, doubles, sumscan::Rows{n, n});
  sumscan::argmax(workspace, halves, halves, index, sumscan::Columns{n, n});
  sumscan::reduce(workspace, pairs, pairs, sumscan::Segments{index, n, n}, Later{}, {});
  sumscan::sum_by_key(workspace, bytes, doubles, bytes, doubles, index, n);
  sumscan::inclusive_scan(workspace, floats, floats, sumscan::Columns{n, n});
  sumscan::linear_recurrence(workspace, floats, floats, floats, sumscan::reversed(sumscan::Rows{n, n}));
  sumscan::logsumexp(workspace, doubles, doubles, sumscan::Rows{n, n});
  sumscan::cumprod(workspace, halves, halves, sumscan::Columns{n, n});

  sumscan::sum(workspace, halves, floats, sumscan::Indices{index, n, n});
  sumscan::reduce(workspace, doubles, doubles, sumscan::Indices{words, n, n}, sumscan::Max{}, 0);
  sumscan::sum(workspace, floats, floats, sumscan::wide(sumscan::Indices{index, n, n}, n));
  sumscan::exact_state(workspace, doubles, index, n);
  sumscan::exact_result(workspace, index, halves);
}
