// Only linked. With -G -rdc=true nothing is inlined, and a kernel's callees must still fit its registers. They need
// most for elements that are bytes, since those take a register each, and for the widest ones.
#include <cuda_bf16.h>

#include <sumscan/sumscan.cuh>

template <int Bytes>
struct Text {
  char letters[Bytes];
};

struct Later {
  template <class T>
  __device__ T operator()(const T& /*earlier*/, const T& later) const {
    return later;
  }
};

struct Hungry {
  __device__ double operator()(double x) const { return tgamma(x) * pow(x, x) * jn(5, x); }
};

template <class Call>
void in_each_layout(const int* offsets, std::size_t n, const Call& call) {
  call(n);
  call(sumscan::Rows{n, n});
  call(sumscan::Columns{n, n});
  call(sumscan::Segments{offsets, n, n});
}

void instantiate(sumscan::Workspace& workspace, const std::uint8_t* bytes, std::uint32_t* words,
                 const __nv_bfloat16* halves, float* floats, double* doubles, Text<16>* texts, int* keys,
                 std::size_t n) {
  in_each_layout(keys, n, [&](auto layout) {
    sumscan::inclusive_scan(workspace, bytes, words, layout);
    sumscan::reduce(workspace, texts, texts, layout, Later{}, {});
  });
  sumscan::inclusive_scan(workspace, texts, texts, n, Later{}, {});
  sumscan::inclusive_scan(workspace, halves, floats, n);
  sumscan::dot(workspace, bytes, bytes, words, n);
  sumscan::exact_dot(workspace, doubles, doubles, doubles, n);
  sumscan::exact_sum(workspace, sumscan::transformed(doubles, Hungry{}), doubles, sumscan::Rows{n, n});
  sumscan::linear_recurrence(workspace, doubles, doubles, doubles, sumscan::Columns{n, n});
  sumscan::sum_by_key(workspace, keys, floats, keys, floats, keys, n);
  sumscan::sum(workspace, sumscan::transformed(doubles, Hungry{}), doubles, sumscan::Indices{keys, n, n});
  sumscan::sum(workspace, bytes, words, sumscan::wide(sumscan::Indices{keys, n, n}, n));
}

int main() {}
