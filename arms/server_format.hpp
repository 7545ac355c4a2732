#pragma once

// The lines that pass between topcut and a server.

#include <topcut/arms.hpp>

namespace topcut {

/// Writes requests: one line each, a JSON array with an object for each pull.
class request_writer {
public:
  /// `candidates` must outlive the writer.
  explicit request_writer(const arms& candidates);

  /// The line, with its line break. It is valid until the next call.
  const std::string& write(std::span<const pull> pulls);

  /// The same for one pull's object alone, as a command gets it.
  const std::string& write_one(const pull& which);

private:
  void append_object(const pull& which);

  /// The JSON of the short rows that were used lately, since most requests repeat a few arms.
  class row_cache {
  public:
    row_cache(const roster* rows, const char* key) : rows_(rows), key_(key), entries_(4096) {}
    const std::string& members(std::size_t row);

  private:
    const roster* rows_;
    const char* key_;
    std::vector<std::pair<std::optional<std::size_t>, std::string>> entries_;
    std::string latest_;
  };

  bool has_items_;
  row_cache arms_;
  row_cache items_;
  std::string line_;
};

/// Reads a reply into `results`, with NaN for `null`. False, and nothing is changed, unless the line is an
/// array of just as many numbers, records and nulls. Throws `bad_record`.
bool read_reply(std::string_view line, pull_results results);

} // namespace topcut
