#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

#include <topcut/cluster.hpp>

#include <array>
#include <filesystem>

#include <sys/inotify.h>
#include <unistd.h>

using namespace topcut::testing;

namespace {

std::string library_example(const std::string& name) {
  return built_path("examples/library/" + name);
}

/// What an example prints, once it has ended well.
std::string printed_by_example(const std::string& name, const std::string& folder) {
  const ending end = process({library_example(name)}, folder).wait();
  INFO(end.errors);
  CHECK(end.code == 0);
  return end.out;
}

std::string without_spaces(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
  return text;
}

/// The blocks of a Markdown page that are marked as one language.
std::vector<std::string> blocks_in_language(const std::string& page, const std::string& language) {
  const std::string opening = "```" + language + '\n';
  std::vector<std::string> blocks;
  for (auto start = page.find(opening); start != std::string::npos; start = page.find(opening, start)) {
    start += opening.size();
    blocks.push_back(page.substr(start, page.find("```", start) - start));
  }
  return blocks;
}

} // namespace

TEST_CASE("library examples: the first prints only its answer, and opens no file in its folder") {
  const scratch folder;
  folder.write("caf-application.ini", "[scheduler\n");
  const int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  REQUIRE(inotify_add_watch(watch, folder.path().c_str(), IN_OPEN) >= 0);
  const ending end = process({library_example("first")}, folder.path()).wait();
  CHECK(end.code == 0);
  CHECK(end.out == "arm 99\narm 98\narm 97\n");
  CHECK(end.errors.empty());
  std::array<char, 4096> events{};
  CHECK(read(watch, events.data(), events.size()) == -1);
  close(watch);
}

TEST_CASE("library examples: each finds the best arms") {
  const scratch folder;
  const std::string beside_scenarios = source_path("examples/library");
  CHECK(printed_by_example("batches", folder.path()) == "best coins: 9 8\nmost correlated: 0 1 2\n");
  CHECK_THAT(without_spaces(printed_by_example("scenario", beside_scenarios)),
             mentions(R"("answer":["c9","c8"])"));
  CHECK(printed_by_example("background", folder.path()) == "interrupted after round 1\nthe best is arm 9\n");
  CHECK(printed_by_example("run_file", folder.path()) ==
        "resumed: the best is arm 9\ntold: the best is arm 9\n");
  CHECK_THAT(without_spaces(printed_by_example("own_protocol", beside_scenarios)),
             mentions(R"("answer":["a1","a2"])") && mentions(R"("pulls":26000,)"));
  CHECK_THAT(printed_by_example("actors", folder.path()), mentions("plain: the best is arm 9") &&
                                                              mentions("own agents: the best is arm 9") &&
                                                              mentions("own protocol: the best is arm 9"));
}

TEST_CASE("library examples: a worker makes the pulls of a coordinator") {
  const scratch folder;
  topcut::generate_key(folder.path("key"));
  process coordinator({library_example("cluster"), "coordinate", "127.0.0.1:0", "key"}, folder.path());
  const std::string host = "127.0.0.1:";
  REQUIRE(eventually([&] { return coordinator.errors().contains(host); }));
  const std::string said = coordinator.errors();
  const std::string address = host + std::to_string(std::stoi(said.substr(said.find(host) + host.size())));
  const ending worker = process({library_example("cluster"), "work", address, "key"}, folder.path()).wait();
  CHECK(worker.code == 0);
  CHECK((worker.out + worker.errors).empty());
  const ending end = coordinator.wait();
  CHECK(end.code == 0);
  CHECK_THAT(without_spaces(end.out), mentions(R"("answer":["9","8"])"));
}

TEST_CASE("library examples: all code in docs/library.md comes from them") {
  std::string examples;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("examples/library")))
    if (entry.is_regular_file())
      examples += without_spaces(read_file(entry.path()));
  for (const char* language : {"cpp", "yaml", "cmake"}) {
    const auto blocks = blocks_in_language(read_file(source_path("docs/library.md")), language);
    CHECK_FALSE(blocks.empty());
    for (const std::string& block : blocks) {
      INFO(block);
      CHECK(examples.contains(without_spaces(block)));
    }
  }
}
