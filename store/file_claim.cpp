#include "store/file_claim.hpp"

#include <topcut/error.hpp>

#include <fmt/core.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace topcut {
namespace {

struct claimed_file {
  std::size_t claims = 0;
  int descriptor = -1; ///< Opened by the first claim to write.
  bool has_writer = false;
};

struct claimed_files {
  std::mutex mutex;
  std::map<std::pair<std::uint64_t, std::uint64_t>, claimed_file> files;
};

claimed_files& all_claims() {
  static claimed_files all;
  return all;
}

/// SQLite locks other bytes, and this kind of lock also holds over NFS.
bool lock_first_byte(int descriptor, short type) {
  struct flock first_byte{};
  first_byte.l_type = type;
  first_byte.l_len = 1;
  return fcntl(descriptor, F_OFD_SETLK, &first_byte) == 0;
}

/// Says why not, if the file cannot have this writer.
std::string admit_writer(const std::string& path, claimed_file& file) {
  if (file.descriptor < 0)
    file.descriptor = open_apart_from_streams(path, O_RDWR);
  if (file.descriptor < 0)
    return fmt::format("{} cannot be opened for writing: {}. Change its permissions, or go on in a copy.",
                       path, system_reason());
  if (!file.has_writer && lock_first_byte(file.descriptor, F_WRLCK)) {
    file.has_writer = true;
    return "";
  }
  if (file.has_writer || errno == EAGAIN || errno == EACCES)
    return fmt::format("{} is in use by another run. Wait for that to end, or watch it with `topcut show`.",
                       path);
  return fmt::format("{} cannot be locked: {}. Keep it on a file system with locks.", path, system_reason());
}

void forget_if_unclaimed(std::pair<std::uint64_t, std::uint64_t> key) {
  const claimed_file& file = all_claims().files.at(key);
  if (file.claims > 0)
    return;
  if (file.descriptor >= 0)
    close(file.descriptor);
  all_claims().files.erase(key);
}

} // namespace

file_claim::file_claim(const std::string& path, bool writes) : writes_(writes) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0)
    throw error(fmt::format("{} cannot be read: {}.", path, system_reason()));
  file_ = {facts.st_dev, facts.st_ino};
  const std::scoped_lock lock(all_claims().mutex);
  claimed_file& file = all_claims().files[file_];
  if (const std::string refusal = writes ? admit_writer(path, file) : ""; !refusal.empty()) {
    forget_if_unclaimed(file_);
    throw error(refusal);
  }
  ++file.claims;
}

file_claim::~file_claim() {
  const std::scoped_lock lock(all_claims().mutex);
  claimed_file& file = all_claims().files[file_];
  if (writes_) {
    lock_first_byte(file.descriptor, F_UNLCK);
    file.has_writer = false;
  }
  --file.claims;
  forget_if_unclaimed(file_);
}

int open_apart_from_streams(const std::string& path, int flags) {
  // Each closed stream gets a stand-in that takes no writes, as it would from SQLite.
  int spare = 0;
  while (spare >= 0 && spare <= STDERR_FILENO)
    spare = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (spare >= 0)
    close(spare);
  return open(path.c_str(), flags | O_CLOEXEC, 0644);
}

std::string system_reason() {
  return std::generic_category().message(errno);
}

} // namespace topcut
