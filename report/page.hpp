#pragma once

#include "report/layout.hpp"

namespace topcut::reporting {

/// What an HTML page says. All but `script` is plain text, and is escaped when the page is written.
struct page {
  std::string banner{}; ///< Comes before all else.
  std::string title{};
  std::string status{};
  std::string subject{}; ///< What was ranked, and what the page's words mean.
  std::vector<std::string> answer{};
  std::string more_answer{}; ///< Says how much of the answer is not named.
  std::string lead{};
  std::vector<std::string> limits{};
  std::vector<std::string> remarks{};
  std::vector<std::string> notes{};
  std::vector<std::pair<std::string, std::string>> figures{}; ///< A label and its value.
  std::string table_title{};
  std::string table_caption{};
  std::size_t unlisted_rows = 0;
  std::vector<column> columns{};
  std::vector<bool> highlighted{}; ///< One for each row of the table.
  std::vector<std::string> footer{};
  std::string json{};           ///< What the script draws.
  const char* script = nullptr; ///< One of the assets.
};

void write_page(std::ostream& out, const page& content);

} // namespace topcut::reporting
