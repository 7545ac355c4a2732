#pragma once

#include <fmt/format.h>

#include <concepts>
#include <iosfwd>
#include <optional>
#include <string_view>

namespace topcut::reporting {

/// Streams one JSON value, since a document with a million arms would cost seconds and gigabytes. The
/// members of the outer object, and the objects in its lists, get a line each.
class json_writer {
public:
  explicit json_writer(std::ostream& out) : out_(out) {}

  void value(std::string_view text);
  void value(const char* text) { value(std::string_view(text)); }
  void value(bool truth) { literal(truth ? "true" : "false"); }
  void value(std::nullopt_t /*unknown*/) { literal("null"); }
  /// JSON has no infinity or NaN, so they are null.
  void value(double number);

  template <std::integral Number>
  void value(Number number) {
    const fmt::format_int digits(number);
    literal({digits.data(), digits.size()});
  }

  template <class Value>
  void value(const std::optional<Value>& known) {
    known ? value(*known) : value(std::nullopt);
  }

  /// A value that is JSON already, on one line.
  void encoded(std::string_view json);

  /// Starts a member of an object. Its value comes next.
  json_writer& key(std::string_view name);

  template <class Value>
  void member(std::string_view name, const Value& content) {
    key(name).value(content);
  }

  /// Leaves out a member that is unset or false.
  template <class Value>
  void member_if(std::string_view name, const Value& content) {
    if (content)
      member(name, content);
  }

  template <class WriteMembers>
  void object(WriteMembers write_members) {
    open('{');
    write_members();
    close('}');
  }

  template <class Items, class WriteItem>
  void list(const Items& items, WriteItem write_item) {
    open('[');
    for (const auto& item : items)
      write_item(item);
    close(']');
  }

  template <class Items>
  void list(const Items& items) {
    list(items, [this](const auto& item) { this->value(item); });
  }

  /// A list with an object for each item.
  template <class Items, class WriteMembers>
  void objects(const Items& items, WriteMembers write_members) {
    list(items, [&](const auto& item) { object([&] { write_members(item); }); });
  }

private:
  void append(std::string_view text) { buffer_.append(text.begin(), text.end()); }
  void separate(bool own_line);
  void literal(std::string_view text);
  void open(char bracket);
  void close(char bracket);

  std::ostream& out_;
  fmt::memory_buffer buffer_;
  std::size_t depth_ = 0;
  bool first_ = true;      ///< Nothing has been written in the innermost object or list.
  bool after_key_ = false; ///< The next value belongs to a key.
};

} // namespace topcut::reporting
