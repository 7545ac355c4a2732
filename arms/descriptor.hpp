#pragma once

#include <utility>

#include <unistd.h>

namespace topcut {

/// Owns a file descriptor, or none.
class owned_descriptor {
public:
  explicit owned_descriptor(int number = -1) : number_(number) {}
  owned_descriptor(owned_descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  owned_descriptor& operator=(owned_descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~owned_descriptor() { close(); }

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }

  void close() {
    if (is_open())
      ::close(std::exchange(number_, -1));
  }

private:
  int number_;
};

} // namespace topcut
