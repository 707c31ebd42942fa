#include "running/messages.hpp"

#include <bit>

namespace sumscan::bench {
namespace {

/// A path need not be UTF-8, as a JSON string must.
using Bytes = std::vector<char>;

Bytes bytes_of(const std::string& path) { return {path.begin(), path.end()}; }
std::string path_from(const Bytes& bytes) { return {bytes.begin(), bytes.end()}; }

template <class File>
Json identity_of(const File& file) {
  return {{"path", bytes_of(file.path)}, {"hash", file.hash}};
}

template <class File>
File file_from(const Json& identity) {
  return {.path = path_from(identity.at("path")), .hash = identity.at("hash")};
}

Json as_message(const Emulation& emulation) {
  Json modules = Json::array();
  for (const auto& [source, module] : emulation.modules)
    modules.push_back({{"source", bytes_of(source)}, {"path", bytes_of(module.path)}, {"obstacle", module.obstacle}});
  return {{"kit", bytes_of(emulation.kit)}, {"modules", modules}};
}

Emulation emulation_from(const Json& json) {
  Emulation emulation{path_from(json.at("kit")), {}};
  for (const Json& module : json.at("modules"))
    emulation.modules[path_from(module.at("source"))] = {path_from(module.at("path")), module.at("obstacle")};
  return emulation;
}

/// Both sides are the same program, so declarations can pass as they lie in memory.
using DeclarationWords = std::array<std::uint64_t, sizeof(Implementation) / sizeof(std::uint64_t)>;

Json as_message(const Words& words) {
  Json message = Json::array();
  for (const std::string& word : words) message.push_back(bytes_of(word));
  return message;
}

Words words_from(const Json& message) {
  Words words;
  for (const Json& word : message) words.push_back(path_from(word));
  return words;
}

}  // namespace

Json as_message(const Setup& setup) {
  Json inputs = Json::array();
  for (const InputFile& file : setup.files.inputs) inputs.push_back(identity_of(file));
  return {{"seed", setup.seed},
          {"change_seed", setup.change_seed},
          {"watches", setup.watches},
          {"forgoes_gpu", setup.forgoes_gpu},
          {"emulation", as_message(setup.emulation)},
          {"fatal_to_capture", setup.fatal_to_capture},
          {"inputs", inputs},
          {"parts", setup.files.parts ? identity_of(*setup.files.parts) : Json()},
          {"has_indices", setup.files.parts && setup.files.parts->has_indices},
          {"device", setup.device ? Json(*setup.device) : Json()}};
}

Setup setup_from(const Json& json) {
  Setup setup{json.at("seed"),
              json.at("change_seed"),
              json.at("watches"),
              {},
              {},
              json.at("forgoes_gpu"),
              emulation_from(json.at("emulation"))};
  for (const Json& file : json.at("inputs")) setup.files.inputs.push_back(file_from<InputFile>(file));
  if (!json.at("parts").is_null())
    setup.files.parts.emplace(file_from<PartsFile>(json.at("parts"))).has_indices = json.at("has_indices");
  if (!json.at("device").is_null()) setup.device = json.at("device").get<int>();
  json.at("fatal_to_capture").get_to(setup.fatal_to_capture);
  return setup;
}

Json as_message(const KernelFile& file) {
  return as_message(Words{file.path, file.name, file.call, file.wrapper, file.module} + file.flags);
}

KernelFile kernel_file_from(const Json& message) {
  const Words words = words_from(message);
  return {.path = words.at(0),
          .name = words.at(1),
          .call = words.at(2),
          .flags = Words(words.begin() + 5, words.end()),
          .wrapper = words.at(3),
          .module = words.at(4)};
}

Json as_message(const FileKernel& kernel) {
  return {{"file", as_message(kernel.file)},
          {"number", kernel.number},
          {"own_name", kernel.own_name},
          {"idea", kernel.idea},
          {"declarations", std::bit_cast<DeclarationWords>(kernel.declarations)},
          {"promised_size", kernel.promised_size}};
}

FileKernel file_kernel_from(const Json& message) {
  return {kernel_file_from(message.at("file")),
          message.at("number"),
          message.at("own_name"),
          message.at("idea"),
          std::bit_cast<Implementation>(message.at("declarations").get<DeclarationWords>()),
          message.at("promised_size")};
}

Json as_message(const LoadedFile& loaded) {
  Json kernels = Json::array();
  for (const FileKernel& kernel : loaded.kernels) kernels.push_back(as_message(kernel));
  return {{"kernels", kernels}, {"sources", as_message(loaded.sources)}};
}

LoadedFile loaded_file_from(const Json& message) {
  LoadedFile loaded{{}, words_from(message.at("sources"))};
  for (const Json& kernel : message.at("kernels")) loaded.kernels.push_back(file_kernel_from(kernel));
  return loaded;
}

}  // namespace sumscan::bench
