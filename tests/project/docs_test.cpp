#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

#include <filesystem>
#include <sstream>

namespace topcut::testing {
namespace {

std::vector<std::string> manual_pages() {
  std::vector<std::string> pages{"README.md"};
  for (const auto& file : std::filesystem::recursive_directory_iterator(source_path("docs")))
    if (file.path().extension() == ".md")
      pages.push_back(std::filesystem::relative(file.path(), source_path(".")));
  std::ranges::sort(pages);
  return pages;
}

/// The lines of a page's `sh` blocks.
std::string shown_commands(const std::string& page) {
  std::string script;
  std::istringstream lines(page);
  bool inside = false;
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with("```"))
      inside = line == "```sh";
    else if (inside)
      script += line + '\n';
  return script;
}

} // namespace

TEST_CASE("the commands that the manual shows run as they stand") {
  const std::string page = GENERATE(from_range(manual_pages()));
  const scratch folder;
  std::filesystem::copy(source_path("examples"), folder.path("examples"),
                        std::filesystem::copy_options::recursive);
  const std::string script = "PATH=$1:$PATH\n" + shown_commands(read_file(source_path(page)));
  const ending end =
      process({"bash", "-ex", folder.write("page.sh", script), built_path("")}, folder.path()).wait();
  CAPTURE(page, end.errors);
  CHECK(end.code == 0);
}

TEST_CASE("the manual's links lead somewhere, and the README lists every page") {
  const std::string readme = read_file(source_path("README.md"));
  for (const std::string& page : manual_pages()) {
    CAPTURE(page);
    CHECK((page == "README.md" || readme.contains('(' + page + ')')));
    const std::string text = read_file(source_path(page));
    for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      const std::string target = text.substr(at + 2, text.find_first_of(")#", at) - at - 2);
      // C++ lambdas and web addresses look like links too.
      if (!target.ends_with(".md") && !target.ends_with(".png") && !target.contains('/'))
        continue;
      CAPTURE(target);
      CHECK((target.find_first_of(": ") != std::string::npos ||
             std::filesystem::exists(std::filesystem::path(source_path(page)).parent_path() / target)));
    }
  }
}

} // namespace topcut::testing
