#include "report/figures.hpp"
#include "report/layout.hpp"
#include "tests/support/catch.hpp"
#include "text/display.hpp"
#include "text/reading.hpp"

#include <topcut/report.hpp>

#include <cmath>
#include <random>
#include <sstream>

namespace topcut::reporting {

TEST_CASE("report: control characters and stray bytes are made visible") {
  CHECK(for_terminal("a\x1b[31m\tb\r\n") == "a\\x1b[31m\\tb\\r\n");
  CHECK(one_line("a\nb\x7f") == "a\\nb\\x7f");
  CHECK(for_terminal("\xc2\x9b|\x9b") == "\\x9b|\\x9b");
  CHECK(for_terminal(std::string{'\xe2', '\x80', '\xae'}) == "\\u202e");
  CHECK(for_terminal("\xc0\x9b|\xed\xa0\x80|\xe6\x97") == "\\xc0\\x9b|\\xed\\xa0\\x80|\\xe6\\x97");
  CHECK(for_terminal("é 日本 שלום 🙂") == "é 日本 שלום 🙂");
}

TEST_CASE("report: text is measured and cut in columns") {
  CHECK(display_width("é日本") == 5);
  CHECK(display_width("e\xcc\x81") == 1);
  CHECK(clipped("日本語です", 6) == "日本…");
  CHECK(clipped("abcdef", 6) == "abcdef");
}

TEST_CASE("report: a paragraph breaks between words and keeps its indent") {
  std::ostringstream out;
  print_paragraph(out, std::string(line_width - 4, 'x') + " a b\nc", "> ");
  CHECK(out.str() == "> " + std::string(line_width - 4, 'x') + " a\n  b\n  c\n");
}

TEST_CASE("report: counts, shares and durations read plainly") {
  CHECK(with_commas(999) == "999");
  CHECK(with_commas(1'204'331) == "1,204,331");
  CHECK(percent(0.95) == "95%");
  CHECK(percent(0.999999) == "99.9999%");
  CHECK(percent(0.99999, 3, rounding::down) == "99.9%");
  CHECK(significant(0.0121, 2, rounding::up) == "0.013");
  CHECK(significant(0.3, 2, rounding::up) == "0.3");
  CHECK(significant(0.3, 2, rounding::down) == "0.3");
  CHECK(significant(100, 12) == "100");
  CHECK(significant(8.01e-14, 2, rounding::up) == "8.1e-14");
  CHECK(duration(0.0412) == "41 ms");
  CHECK(duration(312) == "5 min 12 s");
  CHECK(duration(7500) == "2 h 5 min");
}

TEST_CASE("report: intervals keep the digits that matter at any size") {
  const auto printed = [](double mean, double reach) {
    const arm_result arm{.mean = mean, .low = mean - reach, .high = mean + reach};
    const value_format format({&arm, 1}, false);
    return format.low(arm) + ' ' + format.mean(arm) + ' ' + format.high(arm);
  };
  CHECK(printed(0.3841, 0.0123) == "0.371 0.384 0.397");
  CHECK(printed(1e9, 0.512) == "999999999.4 1000000000.0 1000000000.6");
  CHECK(printed(1.5e-12, 1.234e-13) == "1.37e-12 1.50e-12 1.63e-12");
  CHECK(printed(-0.0001, 0.5) == "-0.5001 -0.0001 0.4999");
}

TEST_CASE("report: a printed interval holds the real one and is little wider") {
  std::mt19937_64 random(1);
  const auto uniform = [&](double from, double to) {
    return from + (to - from) * std::ldexp(static_cast<double>(random() >> 11), -53);
  };
  for (int trial = 0; trial < 5000; ++trial) {
    const double mean = uniform(-1, 1) * std::pow(10, uniform(-40, 40));
    const double reach = std::abs(mean) * std::pow(10, uniform(-11, 3));
    const arm_result arm{.mean = mean, .low = mean - reach, .high = mean + reach};
    const value_format format({&arm, 1}, false);
    const double low = parse_number(format.low(arm)).value();
    const double high = parse_number(format.high(arm)).value();
    CAPTURE(mean, reach, format.low(arm), format.high(arm));
    REQUIRE((low <= *arm.low && high >= *arm.high && high - low < 2.5 * reach));
  }
}

} // namespace topcut::reporting
