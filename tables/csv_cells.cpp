#include "tables/cells.hpp"
#include "text/reading.hpp"

#include <topcut/limits.hpp>

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace topcut {
namespace {

static_assert(3 * limits::csv_bytes < UINT32_MAX, "Cells are found by 32-bit offsets, after decoding.");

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

  table_cells cut(std::string_view text, std::size_t enough_rows) {
    cells_.text.reserve(enough_rows == SIZE_MAX ? text.size() : 0);
    while (!text.empty() && cells_.fault.empty() && cells_.rows.size() < enough_rows) {
      // libcsv tells whether a cell is quoted only between blocks, so each quote ends one.
      const std::string_view block = text.substr(0, block_bytes);
      text.remove_prefix(feed(block.substr(0, std::min(block.find('"'), block_bytes) + 1)));
    }
    if (text.empty() && cells_.fault.empty() && csv_fini(&parser_, on_cell, on_row, this) != 0)
      stop_in_cell("opens a quote that is never closed. Close it, or remove it.");
    return std::move(cells_);
  }

private:
  static constexpr unsigned char strict = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;
  static constexpr std::size_t block_bytes = 16'384;

  /// Returns the bytes that it took. Faults are only noted, since a callback must not throw through C.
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
    in_quotes_ = parser_.quoted != 0;
    check_length(parser_.entry_pos - (in_quotes_ && parser_.entry_pos > 0 ? 1 : 0));
    if (cells_seen_ > limits::table_cells || cells_.rows.size() > limits::table_rows)
      cells_.fault = fmt::format("{}: The table is past the limit of {} rows or {} cells.", line_,
                                 limits::table_rows, limits::table_cells);
    return taken;
  }

  void check_length(std::size_t bytes) {
    if (bytes > limits::line_bytes)
      stop_in_cell(fmt::format("is longer than the limit of {} MiB. Look for a quote that is never closed.",
                               limits::line_bytes >> 20U));
  }

  void stop_in_cell(const std::string& reason) {
    cells_.fault = fmt::format("{}: The cell in column {} {}", line_, row_.width + 1, reason);
  }

  static void on_cell(void* bytes, std::size_t size, void* cutter) {
    auto& self = *static_cast<csv_cutter*>(cutter);
    const std::string_view cell(static_cast<const char*>(bytes), size);
    const bool quoted = std::exchange(self.in_quotes_, false);
    self.check_length(size);
    self.line_ += quoted ? static_cast<std::uint32_t>(line_breaks(cell)) : 0;
    self.cells_.add(quoted ? cell : trimmed(cell), quoted);
    ++self.row_.width;
    ++self.cells_seen_;
  }

  static void on_row(int ending, void* cutter) {
    auto& self = *static_cast<csv_cutter*>(cutter);
    auto& cells = self.cells_;
    const bool ends_crlf =
        std::exchange(self.last_ending_, ending) == '\r' && ending == '\n' && self.row_.width == 0;
    if (cells.bounds[self.row_.first] != cells.bounds.back()) {
      cells.rows.push_back(self.row_);
    } else {
      cells.bounds.resize(self.row_.first + 1);
      cells.quoted.resize(self.row_.first);
    }
    self.row_ = {.first = static_cast<std::uint32_t>(cells.quoted.size()),
                 .line = self.line_ += ends_crlf ? 0 : 1};
  }

  csv_parser parser_{};
  table_cells cells_;
  table_cells::row row_{.line = 1};
  std::uint32_t line_ = 1;
  std::size_t cells_seen_ = 0;
  int last_ending_ = 0;
  bool in_quotes_ = false;
};

} // namespace

table_cells cut_csv(std::string_view text, char separator, std::size_t enough_rows) {
  return csv_cutter(separator).cut(text, enough_rows);
}

} // namespace topcut
