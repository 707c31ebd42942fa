#include "results/provenance.hpp"

#include <benchmark/benchmark.h>
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <cub/version.cuh>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sumscan/project.hpp>

#include "build_info.hpp"
#include "platform/gpu.hpp"
#include "platform/hash.hpp"

namespace sumscan::bench {
namespace {

/// The first match in a text file; null if there is none.
Json find_in_file(const char* path, const char* pattern) {
  std::ifstream file(path);
  const std::regex wanted(pattern);
  std::smatch match;
  for (std::string line; std::getline(file, line);) {
    if (std::regex_search(line, match, wanted)) return match.str(1);
  }
  return nullptr;
}

std::string cuda_version(int number) { return fmt::format("{}.{}", number / 1000, number % 1000 / 10); }

/// A path keeps only its file name, since its folders can name the user.
std::string without_folders(const std::string& flag, const std::string& value) {
  constexpr std::string_view of_paths[] = {"--out", "--input", "--suite", "--sources", "--benchmark_out", "--csv"};
  static const std::regex folders_in_flags(R"(/\S*/)");
  if (flag == "--flags" || flag.starts_with("-I")) return std::regex_replace(value, folders_in_flags, "");
  return std::ranges::count(of_paths, flag) > 0 ? std::filesystem::path(value).filename().string() : value;
}

Json command_line(const std::vector<std::string>& arguments) {
  Json words = Json::array({"sumscan"});
  std::string flag;
  for (const std::string& argument : arguments) {
    if (!argument.starts_with("--")) {
      if (argument.starts_with("-I")) flag = argument;
      words.push_back(without_folders(flag, argument));
      continue;
    }
    flag = argument.substr(0, argument.find('='));
    words.push_back(flag == argument ? flag : flag + "=" + without_folders(flag, argument.substr(flag.size() + 1)));
  }
  return words;
}

Project linking_project{};

Json describe_project() {
  const auto& [name, commit, dirty, flags] = linking_project;
  if (name == nullptr) return nullptr;
  return {{"name", name}, {"commit", commit}, {"dirty", dirty}, {"flags", flags}};
}

}  // namespace

bool record_project(const Project& project) {
  linking_project = project;
  return true;
}

std::string version_in_words() {
  return fmt::format("sumscan {} (commit {:.7}{}, CUDA {}, CUB {}.{}.{})", build_info::version, build_info::commit,
                     build_info::dirty ? " with changes" : "", cuda_version(CUDART_VERSION), CUB_MAJOR_VERSION,
                     CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
}

Json describe_gpu() {
  if (!gpu().present()) return nullptr;
  const cudaDeviceProp& device = gpu().properties;
  int driver = 0;
  cudaDriverGetVersion(&driver);
  return {{"name", device.name},
          {"compute_capability", fmt::format("{}.{}", device.major, device.minor)},
          {"multiprocessors", device.multiProcessorCount},
          {"memory_bytes", device.totalGlobalMem},
          {"l2_bytes", device.l2CacheSize},
          {"ecc", device.ECCEnabled != 0},
          {"peak_core_clock_mhz", gpu().core_khz / 1000},
          {"peak_memory_clock_mhz", gpu().memory_khz / 1000},
          {"pin_bandwidth_bytes_per_second", gpu().pin_bytes_per_second()},
          {"driver", find_in_file("/proc/driver/nvidia/version", R"(NVRM.* (\d+\.\d+[.\d]*) )")},
          {"driver_cuda", cuda_version(driver)}};
}

Json provenance(const Host& host, const std::vector<std::string>& arguments, const Json& gpu_description) {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  return {{"sumscan_format", file_format},
          {"version", build_info::version},
          {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
          {"command", command_line(arguments)},
          {"commit", build_info::commit},
          {"dirty", build_info::dirty},
          {"project", describe_project()},
          {"program_hash", hash_of_files(host.code_files)},  // A commit says nothing of edits since.
          {"gpu", gpu_description},
          {"cpu", find_in_file("/proc/cpuinfo", R"(model name\s*: (.*))")},
          {"num_cpus", cpu.num_cpus},
          {"mhz_per_cpu", static_cast<int>(cpu.cycles_per_second / 1e6)},
          {"openmp_threads", omp_get_max_threads()},
          {"cuda", cuda_version(CUDART_VERSION)},
          {"cub", fmt::format("{}.{}.{}", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION)},
          {"cuda_compiler", build_info::cuda_compiler},
          {"cuda_flags", build_info::cuda_flags},
          {"cuda_architectures", build_info::cuda_architectures},
          {"host_compiler", build_info::host_compiler},
          {"host_flags", build_info::host_flags},
          {"google_benchmark", build_info::google_benchmark}};
}

}  // namespace sumscan::bench
