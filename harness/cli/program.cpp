#include <link.h>

#include <algorithm>
#include <cstring>
#include <sumscan/program.hpp>

#include "cli/options.hpp"
#include "operations/catalogue.hpp"
#include "platform/errors.hpp"
#include "platform/reasons.hpp"
#include "platform/terminal.hpp"
#include "running/worker.hpp"

namespace sumscan::bench {
namespace {

constexpr const char* system_folders[] = {"/lib", "/usr/lib", "/usr/local/cuda"};

/// Kernels may be in a shared library. The system's libraries and preloaded tools are no part of a build.
void add_own_libraries(Values& files) {
  const auto add = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
    const std::string_view path = library->dlpi_name;
    const char* const preloaded = std::getenv("LD_PRELOAD");
    const auto holds_it = [&](const char* folder) { return path.starts_with(folder); };
    if (path.find('/') != std::string_view::npos && std::ranges::none_of(system_folders, holds_it) &&
        (preloaded == nullptr || std::strstr(preloaded, library->dlpi_name) == nullptr))
      static_cast<Values*>(list)->emplace_back(path);
    return 0;
  };
  dl_iterate_phdr(add, &files);
}

/// Whether standard output has only a summary for people, of rows that are in a file.
bool prints_only_a_summary(const Request& request) {
  const auto sets_format = [](const std::string& flag) { return flag.starts_with("--benchmark_format"); };
  return request.writes_file() && !request.as_json && std::ranges::none_of(request.benchmark_flags, sets_format);
}

ExitStatus status_after_printing(ExitStatus status, const Request& request) {
  const int error = finish_standard_output();
  // A reader such as `head` may leave once it has seen enough.
  if (error == 0 || (error == EPIPE && !request.prints_file())) return status;
  notice(fmt::format("sumscan: cannot write to standard output: {}", std::strerror(error)));
  return status == fine && !prints_only_a_summary(request) ? wrong_result : status;
}

}  // namespace

Host this_executable(const std::string& name) {
  // It leads to the running program even after a new build has taken its name.
  const std::string itself = "/proc/self/exe";
  Host host{{name}, {itself}, {itself}};
  add_own_libraries(host.code_files);
  return host;
}

int run_program(const Host& host, const std::vector<std::string>& arguments) {
  survive_lost_streams();
  report_stream() = stdout;
  try {
    if (arguments.size() == 3 && arguments[0] == worker_flag) {
      serve_supervisor(host, std::stoi(arguments[1]), std::stoi(arguments[2]));
      return fine;
    }
    require_fit_operations();
    Request request;
    request.host = host;
    request.arguments = arguments;
    const auto [command, status] = parse_options(request);
    return status_after_printing(command != nullptr ? command(request) : status, request);
  } catch (const Interrupted&) {
    return stopped_by_user;
  } catch (const std::exception& error) {
    notice(std::string("sumscan: ") + error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? bad_usage : wrong_result;
  }
}

std::vector<const Operation*> linked_operations() { return operations(); }

void refuse_case(const std::string& reason) { throw CaseStopped(reasons::refused, reason); }

}  // namespace sumscan::bench
