#include "cli/output.hpp"

#include "cli/console.hpp"

#include <topcut/error.hpp>
#include <topcut/report.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include <poll.h>
#include <unistd.h>

namespace topcut::cli {
namespace {

namespace fs = std::filesystem;

void check_destination(const std::string& path, const std::vector<std::string>& others) {
  std::error_code ignored;
  const fs::path whole = fs::weakly_canonical(fs::absolute(path), ignored);
  const fs::path needed = fs::exists(path, ignored) ? fs::path(path) : whole.parent_path();
  if (access(needed.c_str(), W_OK) != 0 || fs::is_directory(path, ignored))
    throw error(
        fmt::format("{} cannot be written. Name a file in a folder that exists and is writable.", path));
  for (const std::string& other : others)
    if (!other.empty() &&
        (fs::weakly_canonical(fs::absolute(other), ignored) == whole || fs::equivalent(other, path, ignored)))
      throw error(
          fmt::format("{} would be overwritten, but this command also uses it. Choose another name.", path));
}

/// Says what went wrong, if anything did.
template <class Result>
std::string write_file(const std::string& path, const Result& result,
                       void (*write)(std::ostream&, const Result&)) {
  if (path.empty())
    return "";
  std::ofstream file(path, std::ios::binary);
  write(file, result);
  file.close();
  return file ? ""
              : fmt::format("{} could not be written: {}. ", path, std::generic_category().message(errno));
}

/// The files come first, as a reader of standard output may hold the rest up for good.
template <class Result>
void deliver_to(const destinations& out, const Result& result, const std::function<void()>& print) {
  show_progress("");
  std::string failures = write_file(out.csv, result, write_csv);
  failures += write_file(out.html, result, write_html);
  print();
  if (!failures.empty())
    throw run_error(failures.substr(0, failures.size() - 1));
}

/// As after `| head`.
bool reader_has_left() {
  pollfd output{STDOUT_FILENO, 0, 0};
  return poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP)) != 0;
}

} // namespace

void destinations::check(const std::vector<std::string>& inputs) const {
  if (!csv.empty())
    check_destination(csv, inputs);
  if (!html.empty()) {
    check_destination(html, inputs);
    check_destination(html, {csv});
  }
}

void destinations::deliver(result result) const {
  if (result.source_file.empty() && !html.empty())
    result.source_file = fs::path(subject).filename();
  deliver_to(*this, result, [&] {
    for (const std::string& note : result.notes)
      say_once(note);
    json ? write_json(std::cout, result)
         : write_table(std::cout, result, verbose ? verbosity::verbose : verbosity::normal);
    flush_output();
  });
}

void destinations::deliver(const study_result& study) const {
  deliver_to(*this, study, [&] {
    json ? write_json(std::cout, study) : write_table(std::cout, study);
    flush_output();
  });
}

int exit_code(const result& ending) {
  return ending.fell_short() ? exit_fell_short : exit_done;
}

void print_csv(const std::function<void(std::ostream&)>& write) {
  if (isatty(STDOUT_FILENO) != 0) {
    std::ostringstream text;
    write(text);
    std::cout << for_terminal(text.view());
  } else {
    write(std::cout);
  }
  flush_output();
}

void flush_output() {
  if (!std::cout.flush() && !reader_has_left())
    throw run_error("The result could not be written to standard output.");
}

} // namespace topcut::cli
