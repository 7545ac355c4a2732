#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace topcut {

/// One use of a file by this process. A claim to write keeps other writers out, and ends with its process.
///
/// Closing any descriptor of a file drops all POSIX locks that the process has on it, SQLite's too. So the
/// claims on a file share one descriptor, which is closed with the last of them.
class file_claim {
public:
  /// Throws `error` if the file is wanted for writing, and is in use or cannot be written.
  file_claim(const std::string& path, bool writes);
  file_claim(const file_claim&) = delete;
  file_claim& operator=(const file_claim&) = delete;
  ~file_claim();

private:
  std::pair<std::uint64_t, std::uint64_t> file_; ///< Its device and inode.
  bool writes_;
};

/// Like `open`, but never gives 0, 1 or 2, even if they are closed: what is printed would go into the file.
int open_apart_from_streams(const std::string& path, int flags);

/// `errno` in words.
std::string system_reason();

} // namespace topcut
