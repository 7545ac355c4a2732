// Any bytes give a scenario or a topcut::error. The input is YAML, and then after a form feed the file t.csv.

#include "config/yaml.hpp"

#include <topcut/scenario.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace {

struct fuzz_folder {
  std::string path = std::filesystem::temp_directory_path() / "topcut-fuzz-XXXXXX";

  fuzz_folder() {
    if (mkdtemp(path.data()) == nullptr)
      std::abort();
  }
  ~fuzz_folder() { std::filesystem::remove_all(path); }

  std::string write(const std::string& name, std::string_view text) const {
    std::ofstream(path + '/' + name, std::ios::binary) << text;
    return path + '/' + name;
  }
};

/// False if `value` could name a file outside the folder, or a program that is run while loading. It looks at
/// parsed values, since escapes and aliases could hide either in the bytes. Only `pull.command` is never run.
bool is_confined(const topcut::setting& value, const std::string& path = "") {
  if (value.text.contains('/') || value.text == "..")
    return false;
  if (path.contains("command") && !path.starts_with("/pull/"))
    return false;
  return std::ranges::all_of(value.children(), [&](const topcut::setting& child) {
    return is_confined(child, path + '/' + child.key);
  });
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const fuzz_folder folder;
  const std::string bytes(data, data + size);
  const std::string yaml = bytes.substr(0, bytes.find('\f'));
  try {
    if (!is_confined(topcut::parse_yaml(yaml, {})))
      return -1;
    folder.write("t.csv", bytes.substr(std::min(size, yaml.size() + 1)));
    const auto base = topcut::load_scenario(folder.write("s.yaml", yaml));
    topcut::key_values last_cell;
    for (const auto& [key, values] : base.study.sweep)
      last_cell.emplace_back(key, values.back());
    topcut::vary(base, last_cell);
  } catch (const topcut::error&) {
    return 0;
  }
  return 0;
}
