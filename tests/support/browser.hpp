#pragma once

#include <string>
#include <vector>

namespace topcut::testing {

/// Opens a page in the `chromium` on PATH and returns what is wrong with it: each console message, each
/// request that its policy blocked, and each chart that stayed blank. A good page gives nothing.
std::vector<std::string> page_problems(const std::string& html_path);

/// How a page is looked at.
struct page_view {
  int width = 1200;
  bool dark = false;
};

/// Also runs `script` once the page has loaded. It reports a problem with `console.error`.
std::vector<std::string> page_problems(const std::string& html_path, const std::string& script,
                                       page_view view = {});

} // namespace topcut::testing
