#pragma once

// Plain data as bytes, field by field, with doubles bit for bit. Both ends run the same version.

#include <boost/pfr/core.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace topcut::codec {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == sizeof(std::uint64_t));

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
concept sequence = is_a<T, std::vector> || is_a<T, std::basic_string>;

template <class T>
std::string layout_of();

template <template <class...> class Template, class... Parts>
std::string layout_of_parts(const Template<Parts...>* /*whole*/) {
  return (std::string() + ... + layout_of<std::remove_cvref_t<Parts>>());
}

/// A text that changes whenever the encoding of `T` does.
template <class T>
std::string layout_of() {
  if constexpr (scalar<T>)
    return (std::is_floating_point_v<T> ? "f" : "i") + std::to_string(sizeof(T));
  else if constexpr (sequence<T> || is_a<T, std::map>)
    return "*" + layout_of<typename T::value_type>();
  else if constexpr (is_a<T, std::optional> || is_a<T, std::shared_ptr>)
    return "?" + layout_of_parts(static_cast<T*>(nullptr));
  else if constexpr (is_a<T, std::pair> || is_a<T, std::tuple>)
    return "(" + layout_of_parts(static_cast<T*>(nullptr)) + ")";
  else if constexpr (is_a<T, std::variant>)
    return "<" + layout_of_parts(static_cast<T*>(nullptr)) + ">";
  else if constexpr (!is_a<T, std::function> && !std::is_empty_v<T>)
    return layout_of<decltype(boost::pfr::structure_tie(std::declval<T&>()))>();
  else
    return "()";
}

class writer {
public:
  std::vector<char> bytes;

  template <class T>
  void put(const T& value) {
    if constexpr (scalar<T>) {
      put_bytes(&value, sizeof value);
    } else if constexpr (sequence<T> || is_a<T, std::map>) {
      put(value.size());
      if constexpr (scalar<typename T::value_type>)
        put_bytes(value.data(), value.size() * sizeof(typename T::value_type));
      else
        for (const auto& each : value)
          put(each);
    } else if constexpr (is_a<T, std::optional> || is_a<T, std::shared_ptr>) {
      put(bool(value));
      if (value)
        put(*value);
    } else if constexpr (is_a<T, std::pair>) {
      put(value.first);
      put(value.second);
    } else if constexpr (is_a<T, std::variant>) {
      put(value.index());
      std::visit([&](const auto& held) { put(held); }, value);
    } else if constexpr (!is_a<T, std::function> && !std::is_empty_v<T>) {
      boost::pfr::for_each_field(value, [&](const auto& field) { put(field); });
    }
  }

private:
  void put_bytes(const void* from, std::size_t size) {
    const auto* first = static_cast<const char*>(from);
    bytes.insert(bytes.end(), first, first + size);
  }
};

/// Believes no length that the remaining bytes cannot back. After a fault it reads only zeros.
class reader {
public:
  explicit reader(std::span<const char> bytes) : left_(bytes) {}

  bool read_all() const { return !fault_ && left_.empty(); }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = get_below<std::uint8_t>(2) == 1;
    } else if constexpr (scalar<T>) {
      get_bytes(&value, sizeof value);
    } else if constexpr (sequence<T>) {
      get_sequence(value);
    } else if constexpr (is_a<T, std::map>) {
      const auto entries = next<std::vector<std::pair<typename T::key_type, typename T::mapped_type>>>();
      value = T(entries.begin(), entries.end());
    } else if constexpr (is_a<T, std::optional>) {
      value = next<bool>() ? T(next<typename T::value_type>()) : T();
    } else if constexpr (is_a<T, std::shared_ptr>) {
      using held = std::remove_const_t<typename T::element_type>;
      value = next<bool>() ? std::make_shared<held>(next<held>()) : nullptr;
    } else if constexpr (is_a<T, std::pair>) {
      get(value.first);
      get(value.second);
    } else if constexpr (is_a<T, std::variant>) {
      get_alternative(value, get_below(std::variant_size_v<T>));
    } else if constexpr (!is_a<T, std::function> && !std::is_empty_v<T>) {
      boost::pfr::for_each_field(value, [&](auto& field) { get(field); });
    }
  }

private:
  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  template <class T>
  T get_below(T end) {
    const T value = next<T>();
    fault_ = fault_ || value >= end;
    return fault_ ? 0 : value;
  }

  template <class T>
  void get_sequence(T& values) {
    using element = T::value_type;
    if constexpr (scalar<element>) {
      values.resize(get_below(left_.size() / sizeof(element) + 1));
      get_bytes(values.data(), values.size() * sizeof(element));
    } else {
      values.clear();
      for (std::size_t count = get_below(left_.size() + 1); count > 0 && !fault_; --count)
        get(values.emplace_back());
    }
  }

  template <std::size_t Index = 0, class T>
  void get_alternative(T& value, std::size_t index) {
    if (index == Index)
      get(value.template emplace<Index>());
    else if constexpr (Index + 1 < std::variant_size_v<T>)
      get_alternative<Index + 1>(value, index);
  }

  void get_bytes(void* into, std::size_t size) {
    fault_ = fault_ || size > left_.size();
    if (fault_ || size == 0)
      return;
    std::memcpy(into, left_.data(), size);
    left_ = left_.subspan(size);
  }

  std::span<const char> left_;
  bool fault_ = false;
};

} // namespace topcut::codec
