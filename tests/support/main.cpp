#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

int main(int count, char** arguments) { // NOLINT(bugprone-exception-escape)
  return Catch::Session().run(count, arguments);
}
