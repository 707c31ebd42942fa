#include "running/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <cmath>
#include <filesystem>

#include "platform/errors.hpp"
#include "platform/gpu.hpp"
#include "platform/heartbeat.hpp"
#include "results/row_json.hpp"
#include "results/sampling_json.hpp"
#include "running/messages.hpp"

namespace sumscan::bench {
namespace {

std::optional<Json> next_question(Channel& channel) {
  while (!channel.closed()) {
    if (const std::optional<std::string> line = channel.receive(-1)) return Json::parse(*line);
  }
  return std::nullopt;
}

Json measure_as_asked(Runner& runner, const Json& question) {
  Sampling sampling = sampling_from(question.at("sampling"));
  sampling.verify_only = question.at("verify_only");
  sampling.only_plans = question.at("only_plans");
  sampling.in_step = question.at("in_step");
  sampling.recycles_memory = question.at("recycles_memory");
  for (const Json& kernel : question.at("new_kernels")) admit(file_kernel_from(kernel));
  Group group;
  for (const Json& subject : question.at("cases")) group.push_back(case_from(subject));
  Json rows = Json::array();
  for (const Record& row : runner.measure(group, sampling, question.at("repetition")))
    rows.push_back(Json::parse(row.text));
  std::fflush(nullptr);  // what kernels print must not be lost to a later crash
  return {{"rows", rows}, {"device_lost", device_is_lost()}};
}

Json load_as_asked(const Json& question) {
  try {
    return as_message(load(kernel_file_from(question.at("load"))));
  } catch (const std::exception& error) {
    return {{"trouble", error.what()}, {"refused", dynamic_cast<const CaseStopped*>(&error) != nullptr}};
  }
}

}  // namespace

LoadedFile load_in_a_worker(const Host& host, const KernelFile& file, double timeout_seconds) {
  try {
    const Json question{{"load", as_message(file)}};
    const Json answer = Json::parse(WorkerProcess(host.command, true).ask(as_text(question), timeout_seconds));
    if (!answer.contains("trouble")) return loaded_file_from(answer);
    throw CaseStopped(answer.at("refused") ? reasons::refused : reasons::not_loaded, answer.at("trouble"));
  } catch (const WorkerLost& loss) {
    throw CaseStopped(loss.hung ? reasons::hung : reasons::crashed,
                      std::string("while it was loaded, it ") + loss.what());
  }
}

Worker::Worker(const Host& host, const Setup& setup) : process_(host.command, !file_kernels().empty()) {
  const Json answer = Json::parse(process_.ask(as_text(as_message(setup)), HUGE_VAL));
  if (answer.contains("refusal")) throw UsageError(answer.at("refusal").get<std::string>());
  machine_ = {answer.at("gpu"), answer.at("absence"), answer.at("monitored")};
}

std::vector<Record> Worker::measure(const Group& group, const Sampling& sampling, int repetition,
                                    double timeout_seconds) {
  Json question{{"repetition", repetition},
                {"sampling", as_json(sampling)},
                {"verify_only", sampling.verify_only},
                {"only_plans", sampling.only_plans},
                {"in_step", sampling.in_step},
                {"recycles_memory", sampling.recycles_memory},
                {"new_kernels", Json::array()},
                {"cases", Json::array()}};
  for (const Case& subject : group) {
    const FileKernel* const kernel = file_kernel_of(*subject.implementation);
    if (kernel != nullptr && known_.insert(kernel).second) question["new_kernels"].push_back(as_message(*kernel));
    question["cases"].push_back(as_json(subject));
  }
  const Json answer = Json::parse(process_.ask(as_text(question), timeout_seconds));
  lost_its_device_ = answer.at("device_lost");
  return records_from(answer.at("rows"));
}

Values command_under_a_tool(const Host& host) {
  Values words = host.command;
  std::error_code not_a_file;  // /proc/self would be the tool's own
  if (std::filesystem::is_symlink(words[0], not_a_file) && words[0].starts_with("/proc/"))
    words[0] = std::filesystem::read_symlink(words[0]);
  return words;
}

void serve_supervisor(const Host& host, int socket, int heartbeat_file) {
  // Or `top` might call it "exe".
  if (!host.name.empty()) prctl(PR_SET_NAME, std::filesystem::path(host.name.back()).filename().c_str());
  const rlimit no_core_files{0, 0};  // a kernel may crash hundreds of times
  setrlimit(RLIMIT_CORE, &no_core_files);
  share_heartbeat(Descriptor(heartbeat_file).number());
  // A copy, since the supervisor takes the socket's closing to mean that the process has ended.
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  Channel channel{Descriptor(fcntl(socket, F_DUPFD_CLOEXEC, 0))};

  const std::optional<Json> setup = next_question(channel);
  if (!setup) return;
  if (setup->contains("load")) {
    channel.send(as_text(load_as_asked(*setup)));
    _exit(0);  // the file's own way out might hang
  }
  std::unique_ptr<Runner> runner;
  try {
    runner = make_local_runner(setup_from(*setup));
  } catch (const UsageError& error) {
    return channel.send(as_text({{"refusal", error.what()}}));
  }
  const auto& [description, absence, monitored] = runner->machine();
  channel.send(as_text({{"gpu", description}, {"absence", absence}, {"monitored", monitored}}));
  while (const std::optional<Json> question = next_question(channel))
    channel.send(as_text(measure_as_asked(*runner, *question)));
}

}  // namespace sumscan::bench
