// The libraries all live in /usr/include, so only this test keeps a folder from using what it should not.

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <sstream>

namespace topcut::testing {
namespace {

/// Each folder with the folders and libraries that it may include, besides itself and the public headers.
const std::map<std::string, std::set<std::string>>& allowed_includes() {
  static const std::map<std::string, std::set<std::string>> table{
      {"include", {}},
      {"stats", {"boost", "Random123", "Eigen"}},
      {"text", {"fmt", "unicode"}},
      {"protocols", {"stats", "fmt", "Eigen"}},
      {"arms", {"stats", "text", "fmt", "boost", "nlohmann", "Eigen"}},
      {"engine", {"stats", "text", "config", "protocols", "arms", "fmt"}},
      {"store",
       {"stats", "text", "arms", "engine", "sqlite3.h", "config", "fmt", "boost", "nlohmann", "SQLiteCpp"}},
      {"actors", {"stats", "text", "arms", "engine", "fmt", "boost", "caf", "openssl"}},
      {"tables", {"stats", "text", "fmt", "boost", "nlohmann", "csv.h"}},
      {"config", {"stats", "text", "tables", "arms", "fmt", "yaml-cpp"}},
      {"report", {"text", "fmt", "nlohmann", "kainjow"}},
      {"api", {"stats", "text", "protocols", "arms", "engine", "tables", "store", "actors", "config", "fmt"}},
      {"cli", {"fmt", "CLI"}},
  };
  return table;
}

/// The folder or library of an `#include` line. Empty for the standard library and the system's headers.
std::string included_part(const std::string& line) {
  const std::size_t start = line.find_first_of("\"<") + 1;
  const std::string name = line.substr(start, line.find_first_of("\">", start) - start);
  const std::size_t slash = name.find('/');
  if (slash == std::string::npos)
    return name == "csv.h" || name == "sqlite3.h" ? name : "";
  return name.starts_with("sys/") ? "" : name.substr(0, slash);
}

std::vector<std::string> forbidden_includes(const std::string& folder, const std::string& text) {
  std::vector<std::string> forbidden;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::string part = line.starts_with("#include") ? included_part(line) : "";
    if (!part.empty() && part != folder && part != "topcut" && !allowed_includes().at(folder).contains(part))
      forbidden.push_back(part);
  }
  return forbidden;
}

} // namespace

TEST_CASE("each folder includes only what the architecture allows") {
  for (const auto& [folder, allowed] : allowed_includes())
    for (const auto& file : std::filesystem::recursive_directory_iterator(source_path(folder))) {
      auto forbidden = forbidden_includes(folder, file.is_regular_file() ? read_file(file.path()) : "");
      if (file.path() == source_path("include/topcut/actors.hpp"))
        std::erase(forbidden, "caf");
      CAPTURE(file.path(), forbidden);
      CHECK(forbidden.empty());
    }
}

TEST_CASE("the check of includes sees a wrong one") {
  const std::string text = "#include \"arms/puller.hpp\"\n#include <caf/all.hpp>\n#include <vector>\n";
  CHECK(forbidden_includes("protocols", text) == std::vector<std::string>{"arms", "caf"});
}

} // namespace topcut::testing
