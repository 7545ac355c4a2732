// Any bytes are refused, or give a message whose encoding reads back to itself. The first byte picks the
// type.

#include "actors/messages.hpp"

#include <cstdlib>

namespace {

template <class Message>
void read_as(std::span<const char> bytes) {
  using namespace topcut::wire;
  Message message;
  if (!decode(bytes, message))
    return;
  const auto again = encode(message);
  if (again.size() > bytes.size() || !decode(again, message) || encode(message) != again)
    std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace topcut;
  constexpr std::array readers{read_as<assignments>, read_as<reports>,        read_as<new_arms>,
                               read_as<arms_part>,   read_as<finished_pulls>, read_as<problem>,
                               read_as<outcome>,     read_as<step>,           read_as<progress>,
                               read_as<result>,      read_as<run_failure>,    read_as<round_order>,
                               read_as<round_report>};
  if (size > 0)
    readers[data[0] % readers.size()]({reinterpret_cast<const char*>(data) + 1, size - 1});
  return 0;
}
