#include "tests/support/browser.hpp"

#include "tests/support/files.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <sstream>

#include <unistd.h>

namespace topcut::testing {
namespace {

// It looks at pixels, and so takes nothing on the word of the page's own scripts.
constexpr const char* page_probe = R"(
  const policy = document.querySelector('meta[http-equiv="Content-Security-Policy"]')?.content ?? "";
  if (!policy.startsWith("default-src 'none'")) console.error("No policy forbids the network.");
  const canvases = Array.from(document.querySelectorAll("canvas"));
  if (canvases.length === 0 && !document.getElementById("nothing")) console.error("There is no chart.");
  for (const canvas of canvases) {
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    if (!pixels.some((byte) => byte > 0)) console.error("A chart is blank: " + canvas.ariaLabel);
  }
)";

/// Returns the shell's status. The browser has a profile of its own and can look up no host.
int dump_page(const scratch& folder, page_view view) {
  const std::string command = fmt::format(
      "cd '{0}' && timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run "
      "--disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir='{0}profile' --window-size=1200,900 "
      "--enable-logging=stderr {1} --blink-settings=preferredColorScheme={2} --dump-dom "
      "'file://{0}page.html' >dom.html 2>log.txt",
      folder.path(), geteuid() == 0 ? "--no-sandbox" : "", view.dark ? 0 : 1);
  return std::system(command.c_str()); // NOLINT(bugprone-command-processor): the test wrote it.
}

} // namespace

std::vector<std::string> page_problems(const std::string& html_path) {
  return page_problems(html_path, "");
}

std::vector<std::string> page_problems(const std::string& html_path, const std::string& script,
                                       page_view view) {
  const scratch folder;
  folder.write("inner.html", fmt::format(R"({}<script>addEventListener("load", () => {{ {} {}
                                            parent.postMessage("probed", "*"); }});</script>)",
                                         read_file(html_path), page_probe, script));
  // The browser's window cannot be as narrow as a phone, but a frame can.
  folder.write("page.html",
               fmt::format(R"(<script>onmessage = () => {{ document.body.dataset.probed = "yes"; }};</script>
                                           <iframe src="inner.html" width="{}" height="800"></iframe>)",
                           view.width));
  if (dump_page(folder, view) != 0)
    return {"Chromium did not run. It must be on PATH. " + folder.read("log.txt")};
  std::vector<std::string> problems;
  std::istringstream log(folder.read("log.txt"));
  for (std::string line; std::getline(log, line);)
    if (line.contains(":CONSOLE"))
      problems.push_back(line);
  if (!folder.read("dom.html").contains("data-probed=\"yes\""))
    problems.emplace_back("The page's checks did not run to their end.");
  return problems;
}

} // namespace topcut::testing
