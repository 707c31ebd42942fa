// What the library's GPU tests share: device arrays, seeded data, and results from plain host loops.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <stdexcept>
#include <sumscan/sumscan.cuh>
#include <vector>

namespace sumscan::test {

inline void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

/// The types of a test that would take the emulator too long with all of them.
#ifdef SUMSCAN_EMULATED_ARCH
template <class OnGpus, class OnTheEmulator>
using TypesOrFewer = OnTheEmulator;
#else
template <class OnGpus, class OnTheEmulator>
using TypesOrFewer = OnGpus;
#endif

class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) GTEST_SKIP() << "needs a GPU";
  }
};

/// Ends where its allocation ends, so that compute-sanitizer sees any access past it.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t n, std::size_t offset = 0) : n_(n), offset_(offset) {
    check(cudaMalloc(&memory_, (n + offset) * sizeof(T)));
    check(cudaMemset(memory_, 0xff, (n + offset) * sizeof(T)));
    check(cudaDeviceSynchronize());
  }
  explicit DeviceArray(const std::vector<T>& values, std::size_t offset = 0) : DeviceArray(values.size(), offset) {
    write(values);
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(memory_); }

  [[nodiscard]] T* data() const { return memory_ + offset_; }

  void write(const std::vector<T>& values) const {
    check(cudaMemcpy(data(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
  }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<unsigned char> before(offset_ * sizeof(T));
    std::vector<unsigned char> bytes(n_ * sizeof(T));
    check(cudaDeviceSynchronize());
    check(cudaMemcpy(before.data(), memory_, before.size(), cudaMemcpyDeviceToHost));
    check(cudaMemcpy(bytes.data(), data(), bytes.size(), cudaMemcpyDeviceToHost));
    EXPECT_EQ(before, std::vector<unsigned char>(before.size(), 0xff)) << "written before the start";
    const auto* first = reinterpret_cast<const T*>(bytes.data());
    return {first, first + n_};
  }

 private:
  T* memory_ = nullptr;
  std::size_t n_;
  std::size_t offset_;
};

class Stream {
 public:
  Stream() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(stream_); }
  operator cudaStream_t() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

/// The calls that `enqueue` makes on the stream. Capturing them fails on any allocation or synchronisation.
class Graph {
 public:
  template <class Enqueue>
  Graph(cudaStream_t stream, const Enqueue& enqueue) {
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue();
    check(cudaStreamEndCapture(stream, &graph_));
    check(cudaGraphInstantiate(&executable_, graph_, 0));
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() {
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  [[nodiscard]] std::size_t launches() const {
    std::size_t count = 0;
    check(cudaGraphGetNodes(graph_, nullptr, &count));
    return count;
  }
  /// Of a graph that has two.
  [[nodiscard]] bool two_launches_overlap() const {
    cudaGraphNode_t first = nullptr;
    cudaGraphNode_t second = nullptr;
    cudaGraphEdgeData edge{};
    std::size_t count = 1;
#if CUDART_VERSION >= 13000
    check(cudaGraphGetEdges(graph_, &first, &second, &edge, &count));
#else
    check(cudaGraphGetEdges_v2(graph_, &first, &second, &edge, &count));
#endif
    return edge.type == cudaGraphDependencyTypeProgrammatic;
  }
  void replay(cudaStream_t stream) const { check(cudaGraphLaunch(executable_, stream)); }

 private:
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

template <class Body>
__global__ void for_each_index(std::size_t n, Body body) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += threads) body(i);
}

template <class Body>
void on_device(std::size_t n, Body body) {
  for_each_index<<<std::min<std::size_t>(n / 256 + 1, 4096), 256>>>(n, body);
  check(cudaGetLastError());
}

/// Any integers; for floats, small whole numbers, whose sums are exact in any order.
template <class T>
std::vector<T> exact_values(std::size_t n, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(n);
  for (T& value : values) {
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(random());
    } else {
      value = static_cast<T>(static_cast<float>(random() % 8) * 2 - 7);
    }
  }
  return values;
}

/// Floats whose sums depend on the order.
template <class T>
std::vector<T> rounded_values(std::size_t n, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(n);
  for (T& value : values) value = static_cast<T>(static_cast<double>(random() >> 11U) * 0x1p-53 - 0.25);
  return values;
}

/// Non-negative and spread over `binades`, with zeros singly and in stretches that outlast runs, tiles and rows.
template <class T>
std::vector<T> weights(std::size_t n, int binades, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(n);
  std::size_t zeros = 0;
  for (T& value : values) {
    if (zeros == 0 && random() % 2000 == 0) zeros = random() % (n / 4 + 1) >> random() % 20;
    const double weight = std::ldexp(static_cast<double>(random() >> 11U), -53 - static_cast<int>(random() % binades));
    value = static_cast<T>(zeros > 0 || random() % 2 == 0 ? 0.0 : weight);
    zeros -= zeros > 0 ? 1 : 0;
  }
  return values;
}

/// The initial value, then the running totals: n + 1 values.
template <class Out, class In, class Op = Plus>
std::vector<Out> running_totals(const std::vector<In>& values, Out initial, Op op = {}) {
  std::vector<Out> totals{initial};
  totals.reserve(values.size() + 1);
  for (const In& value : values) totals.push_back(op(totals.back(), static_cast<Out>(value)));
  return totals;
}

template <class T>
testing::AssertionResult same_bits(const std::vector<T>& actual, const T* expected) {
  for (std::size_t i = 0; i < actual.size(); ++i) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point
    if (std::memcmp(&actual[i], expected + i, sizeof(T)) != 0) {
      return testing::AssertionFailure() << "at " << i << ": " << testing::PrintToString(actual[i]) << ", expected "
                                         << testing::PrintToString(expected[i]);
    }
  }
  return testing::AssertionSuccess();
}

template <class T>
std::vector<T> rotated(std::vector<T> values) {
  if (!values.empty()) std::rotate(values.begin(), values.begin() + 1, values.end());
  return values;
}

template <class T>
std::vector<T> backwards(const std::vector<T>& values) {
  return {values.rbegin(), values.rend()};
}

/// Every operation's output on one input, joined: sum, dot with its own rotation, inclusive scan, exclusive scan.
template <class T>
std::vector<result_t<T>> all_outputs(Workspace& workspace, const std::vector<T>& values, std::size_t in_offset = 0,
                                     std::size_t out_offset = 0) {
  const std::size_t n = values.size();
  const DeviceArray<T> a(values, in_offset);
  const DeviceArray<T> b(rotated(values), out_offset);
  const DeviceArray<result_t<T>> out(2 + 2 * n, out_offset);
  // Backwards, so that a write past an output's end spoils one that is already there.
  check(exclusive_scan(workspace, a.data(), out.data() + 2 + n, n));
  check(inclusive_scan(workspace, a.data(), out.data() + 2, n));
  check(dot(workspace, a.data(), b.data(), out.data() + 1, n));
  check(sum(workspace, a.data(), out.data(), n));
  return out.read();
}

template <class T>
std::vector<result_t<T>> expected_outputs(const std::vector<T>& values) {
  using Out = result_t<T>;
  using Factor =
      typename std::conditional_t<std::is_integral_v<Out>, std::make_unsigned<Out>, std::remove_cv<Out>>::type;
  const auto totals = running_totals(values, Out(0));
  const auto others = rotated(values);
  Factor products = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    products += static_cast<Factor>(values[i]) * static_cast<Factor>(others[i]);
  std::vector<Out> outputs{totals.back(), static_cast<Out>(products)};
  outputs.insert(outputs.end(), totals.begin() + 1, totals.end());
  outputs.insert(outputs.end(), totals.begin(), totals.end() - 1);
  return outputs;
}

/// One size from each row of the tuning tables but the last reduce row, for every element width.
inline const std::vector<std::size_t> sizes_across_rows{1,      100,     3001,    6001,      9001,
                                                        70'001, 400'003, 800'001, 1'200'007, 2'400'011};

}  // namespace sumscan::test
