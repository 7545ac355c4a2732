#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace topcut {

/// Where settings were written.
struct origin {
  std::string name{};   ///< A file, or a flag such as `--top`.
  std::string folder{}; ///< What its paths are relative to. Empty is the current folder.
  bool has_lines = false;
};

/// A YAML value that knows its key and its place, and so can say what is wrong with it.
struct setting {
  enum class form { text, list, map };

  form shape = form::text;
  std::string key{};   ///< An element of a list has the key of the list.
  std::string text{};  ///< As it was written, whatever type YAML would give it.
  bool null = false;   ///< It is `null` or `~`, unquoted.
  bool quoted = false; ///< It is text, whatever it looks like.
  std::shared_ptr<const std::vector<setting>> parts{}; ///< Shared, so that an alias copies nothing.
  std::shared_ptr<const origin> source{};
  std::size_t line = 0;

  bool is_text() const { return shape == form::text; }
  bool is_list() const { return shape == form::list; }
  bool is_map() const { return shape == form::map; }

  /// The elements of a list, or the entries of a map.
  std::span<const setting> children() const { return parts ? std::span(*parts) : std::span<const setting>(); }

  /// The elements of a list, or else this value alone.
  std::span<const setting> elements() const { return is_list() ? children() : std::span(this, 1); }

  /// An entry of a map, or null.
  const setting* find(std::string_view name) const;

  /// An entry that must be there. `example` is a value to suggest.
  const setting& need(std::string_view name, std::string_view example) const;

  /// Refuses anything but a map with only these keys.
  void allow(const std::vector<std::string>& keys) const;

  /// Such as `race.yaml:4` or `--top`.
  std::string place() const;

  /// Throws an error with the place in front.
  [[noreturn]] void fail(std::string_view message) const;

  /// Throws an error such as: race.yaml:4: `top` is "ten". `remedy`
  [[noreturn]] void refuse(std::string_view remedy) const;

  // Each of these refuses a value of another kind.

  const std::string& word() const;
  double number() const;
  double share() const; ///< A number, or a percentage such as 95%.
  std::uint64_t count(std::uint64_t least = 0, std::uint64_t most = UINT64_MAX) const;
  bool boolean() const;
  std::size_t choice(const std::vector<std::string>& words) const;
  std::string path() const;

  /// The absolute folder in which its programs start.
  std::string folder() const;
};

/// The sentence that follows "There is no such key."
std::string suggestion_or_list(std::string_view key, const std::vector<std::string>& keys);

} // namespace topcut
