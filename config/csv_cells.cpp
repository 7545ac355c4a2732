#include "config/csv_cells.hpp"

#include "text/reading.hpp"

#include <topcut/limits.hpp>

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>

namespace topcut {
namespace {

static_assert(limits::csv_bytes < UINT32_MAX, "Cells are found by 32-bit offsets.");

/// Cells that were pasted from a web page bring no-break spaces with them.
std::string_view without_padding(std::string_view cell) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  const auto is_visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  if (cell.empty() || (is_visible(cell.front()) && is_visible(cell.back())))
    return cell;
  cell = trimmed(cell);
  while (cell.starts_with(no_break_space))
    cell = trimmed(cell.substr(no_break_space.size()));
  while (cell.ends_with(no_break_space))
    cell = trimmed(cell.substr(0, cell.size() - no_break_space.size()));
  return cell;
}

class csv_cutter {
public:
  explicit csv_cutter(char separator) {
    csv_init(&parser_, strict);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser_, block_bytes);
  }
  csv_cutter(const csv_cutter&) = delete;
  csv_cutter& operator=(const csv_cutter&) = delete;
  ~csv_cutter() { csv_free(&parser_); }

  csv_cells cut(std::string_view text, std::size_t enough_rows) {
    if (enough_rows == SIZE_MAX)
      cells_.text.reserve(text.size());
    while (!text.empty() && cells_.fault.empty() && cells_.rows.size() < enough_rows)
      text.remove_prefix(feed(text.substr(0, block_bytes)));
    if (text.empty() && cells_.fault.empty() && csv_fini(&parser_, on_cell, on_row, this) != 0)
      stop_in_cell("opens a quote that is never closed. Close it, or remove it.");
    cells_.fault_line = line_;
    return std::move(cells_);
  }

private:
  static constexpr unsigned char strict = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;
  static constexpr std::size_t block_bytes = 16'384;

  /// Returns the bytes that it took. Limits are checked here, since a callback must not throw through C.
  std::size_t feed(std::string_view block) {
    std::size_t taken = csv_parse(&parser_, block.data(), block.size(), on_cell, on_row, this);
    if (taken < block.size() && parser_.quoted == 0) {
      // A quote within an unquoted cell, as in 5" disk, can only mean itself.
      csv_set_opts(&parser_, CSV_REPALL_NL);
      taken += csv_parse(&parser_, &block[taken], 1, on_cell, on_row, this);
      csv_set_opts(&parser_, strict);
    } else if (taken < block.size()) {
      stop_in_cell("goes on after its closing quote. Quote the whole cell, and double each quote within it.");
    }
    if (parser_.entry_pos > limits::line_bytes)
      stop_in_cell(fmt::format("is longer than the limit of {} MiB. Look for a quote that is never closed.",
                               limits::line_bytes >> 20U));
    if (cells_seen_ > limits::table_cells)
      cells_.fault = fmt::format("The table has more cells than the limit of {}.", limits::table_cells);
    if (cells_.rows.size() > limits::table_rows)
      cells_.fault = fmt::format("The table has more rows than the limit of {}.", limits::table_rows);
    return taken;
  }

  void stop_in_cell(const std::string& reason) {
    cells_.fault = fmt::format("The cell in column {} {}", row_.width + 1, reason);
  }

  static void on_cell(void* bytes, std::size_t size, void* cutter) {
    auto& self = *static_cast<csv_cutter*>(cutter);
    const std::string_view cell(static_cast<const char*>(bytes), size);
    self.line_ += static_cast<std::uint32_t>(std::ranges::count(cell, '\n'));
    self.cells_.text += without_padding(cell);
    self.cells_.bounds.push_back(static_cast<std::uint32_t>(self.cells_.text.size()));
    ++self.row_.width;
    ++self.cells_seen_;
  }

  static void on_row(int /*ending*/, void* cutter) {
    auto& self = *static_cast<csv_cutter*>(cutter);
    auto& bounds = self.cells_.bounds;
    if (bounds[self.row_.first] == bounds.back())
      bounds.resize(self.row_.first + 1);
    else
      self.cells_.rows.push_back(self.row_);
    self.row_ = {.first = static_cast<std::uint32_t>(bounds.size() - 1), .line = ++self.line_};
  }

  csv_parser parser_{};
  csv_cells cells_;
  csv_cells::row row_{.line = 1};
  std::uint32_t line_ = 1;
  std::size_t cells_seen_ = 0;
};

} // namespace

csv_cells cut_csv(std::string_view text, char separator, std::size_t enough_rows) {
  return csv_cutter(separator).cut(text, enough_rows);
}

} // namespace topcut
