// The package's kernels on the emulator, for emulated_launcher.py. The caller's arrays are lent for each call, so an
// access outside them is a fault.
#include <emulator/control.hpp>
#include <stdexcept>
#include <sumscan/workspace.cuh>

#include "faults.hpp"
#include "job.hpp"

using namespace sumscan;

// The emulator has no other threads whose captures could be disturbed.
extern "C" cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* /*mode*/) { return cudaSuccess; }

namespace {

std::string run(const char* kernel, python::Job job, const std::size_t* bytes) {
  static std::uint64_t calls = 0;
  python::throw_noted_fault();
  emulator::HostCall call;
  call.seed = ++calls;
  call.loans = {{job.input, bytes[0], "the input"},
                {job.other, bytes[1], "the second input"},
                {job.third, bytes[2], "the third input"},
                {job.output, bytes[3], "the output"}};
  std::erase_if(call.loans, [](const emulator::Loan& loan) { return loan.bytes == 0; });
  call.enqueue = [&](cudaStream_t stream) {
    static Workspace& workspace = *new Workspace(std::size_t{1} << 24U);
    const std::size_t spare_bytes = job.geometry.spare_bytes();
    void* spare = nullptr;
    if (spare_bytes > 0) cudaMalloc(&spare, spare_bytes);
    workspace.borrow_spare(spare, spare_bytes);
    job.workspace = &workspace;
    job.stream = stream;
    const cudaError_t error = python::Kernel::named(kernel)(job);
    cudaFree(spare);
    return error;
  };
  emulator::sumscan_emulate_call(call);
  if (call.fault) return "RuntimeError " + call.fault->message;
  return call.error.empty() ? "" : "RuntimeError " + call.error;
}

}  // namespace

/// Returns nothing, or the name of an exception and its message. The lists are in the order of Job's members.
extern "C" __attribute__((visibility("default"))) const char* run_emulated(const char* kernel,
                                                                           const std::size_t* numbers,
                                                                           double correction, void* const* arrays,
                                                                           const std::size_t* bytes) {
  using python::Element;
  const python::Geometry geometry{
      static_cast<python::Layout>(numbers[3]), numbers[4], numbers[5], numbers[6], numbers[7], numbers[8]};
  const python::Job job{static_cast<Element>(numbers[0]),
                        static_cast<Element>(numbers[1]),
                        static_cast<Element>(numbers[2]),
                        geometry,
                        numbers[9] != 0,
                        numbers[10] != 0,
                        correction,
                        arrays[0],
                        arrays[1],
                        arrays[2],
                        arrays[3]};
  static std::string answer;
  try {
    answer = run(kernel, job, bytes);
  } catch (const std::invalid_argument& error) {
    answer = std::string("ValueError ") + error.what();
  } catch (const std::out_of_range& error) {
    answer = std::string("IndexError ") + error.what();
  }
  return answer.c_str();
}
