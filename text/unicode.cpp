#include "text/unicode.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <cstdint>
#include <functional>
#include <numeric>

namespace topcut {
namespace {

std::string normalized(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  std::string normal;
  icu::StringByteSink sink(&normal);
  form(status)->normalizeUTF8(0, text, sink, nullptr, status);
  return normal;
}

} // namespace

bool is_ascii(std::string_view text) {
  // With no early exit, this is done many bytes at a time.
  return (std::reduce(text.begin(), text.end(), char{}, std::bit_or<>()) & 0x80) == 0;
}

character first_character(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t length = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, length, text.size(), code); // NOLINT
  return code < 0 ? character{bytes[0], 1, false} : character{static_cast<char32_t>(code), length};
}

std::size_t utf8_length(std::string_view bytes) {
  bytes = bytes.substr(0, bytes.find('\0'));
  constexpr std::size_t block_bytes = 64;
  std::size_t length = 0;
  while (length < bytes.size()) {
    const std::string_view block = bytes.substr(length, block_bytes);
    const std::size_t end = length + block.size();
    for (length = is_ascii(block) ? end : length; length < end;) {
      const character next = first_character(bytes.substr(length));
      if (!next.valid)
        return length;
      length += next.bytes;
    }
  }
  return length;
}

std::string as_utf8(char32_t code) {
  std::string text;
  return icu::UnicodeString(static_cast<UChar32>(code)).toUTF8String(text);
}

std::size_t character_width(char32_t code) {
  const auto letter = static_cast<UChar32>(code);
  if ((U_GET_GC_MASK(letter) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0)
    return 0;
  const int width = u_getIntPropertyValue(letter, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

std::string composed(std::string_view text) {
  return normalized(text, icu::Normalizer2::getNFCInstance);
}

std::string folded(std::string_view text) {
  return normalized(text, icu::Normalizer2::getNFKCCasefoldInstance);
}

std::string convert_to_utf8(std::string& bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const auto size = static_cast<std::int32_t>(bytes.size());
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), size, &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr)
    return "";
  const char* encoding = ucsdet_getName(match, &status);
  const icu::UnicodeString text(bytes.data(), size, encoding);
  bytes.clear();
  text.toUTF8String(bytes);
  return encoding;
}

} // namespace topcut
