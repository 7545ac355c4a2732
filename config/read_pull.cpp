#include "config/read_pull.hpp"

#include "config/keys.hpp"
#include "config/words.hpp"
#include "text/reading.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace topcut {
namespace {

const listing& listed_arms(const setting& pull, const listings& listed) {
  if (!listed.arms)
    pull.fail("There are no `arms` to pull. Give them as a CSV file, a list, a grid or a family.");
  return *listed.arms;
}

std::vector<double> field_numbers(const setting& pull, const listing& arms, const char* name, double least,
                                  double most) {
  const auto field = arms.rows.field(name);
  if (!field)
    pull.fail(fmt::format("`pull: {}` needs the field `{}`, which the arms from {} lack. Add it.", pull.text,
                          name, arms.source));
  std::vector<double> numbers(arms.rows.size());
  for (std::size_t arm = 0; arm < numbers.size(); ++arm) {
    const std::string& text = arms.rows.cell(arm, *field);
    const auto number = parse_number(text);
    if (!number || *number < least || *number > most)
      throw error(
          fmt::format("{}: `{}` of the arm {} is {}. `pull: {}` needs a number from {} to {}, written "
                      "like 0.5.",
                      arms.place(arm), name, quoted_excerpt(arms.rows.names[arm]),
                      text.empty() ? "blank" : quoted_excerpt(text), pull.text, least, most));
    numbers[arm] = *number;
  }
  return numbers;
}

source source_named(const setting& pull, const listings& listed) {
  if (same_word(pull.text, "bernoulli"))
    return bernoulli_source{field_numbers(pull, listed_arms(pull, listed), "mean", 0, 1)};
  if (same_word(pull.text, "normal")) {
    const listing& arms = listed_arms(pull, listed);
    return normal_source{field_numbers(pull, arms, "mean", -limits::magnitude, limits::magnitude),
                         field_numbers(pull, arms, "sd", 0, limits::magnitude)};
  }
  if (!same_word(pull.text, "manual"))
    pull.refuse(
        "Choose bernoulli, normal or manual, or a map such as {command: \"...\"} or {replay: table.csv}.");
  listed_arms(pull, listed);
  return manual_source{};
}

/// The entry that says which form `pull` has, once all others are known to go with it.
const setting& form_entry(const setting& pull) {
  pull.allow(pull_keys());
  for (const key_form& form : pull_forms()) {
    const setting* chosen = pull.find(form.name);
    if (chosen == nullptr)
      continue;
    for (const setting& entry : pull.children())
      if (&entry != chosen && !is_listed(entry.key, form.keys))
        entry.fail(fmt::format("`{}` does not go with `{}`. Remove one of them.", entry.key, form.name));
    return *chosen;
  }
  pull.fail("`pull` needs one of `command`, `server`, `replay`, `correlation` and `manual`.");
}

void read_value_form(const setting& value, program_source& program) {
  constexpr std::array plain_forms{value_form::last_line, value_form::wall_time, value_form::cpu_time};
  if (!value.is_map()) {
    program.value = plain_forms.at(value.choice({"last_line", "wall_time", "cpu_time"}));
    return;
  }
  value.allow({"regex", "json"});
  if (value.children().size() != 1)
    value.fail("`value` takes exactly one of `regex` and `json`.");
  const setting& pattern = value.children().front();
  program.value = pattern.key == "regex" ? value_form::regex : value_form::json;
  program.pattern = pattern.word();
}

program_source read_program(const setting& pull, const setting& command) {
  program_source program{
      .server = command.key == "server", .words = command_words(command), .folder = command.folder()};
  if (const setting* value = pull.find("value"))
    read_value_form(*value, program);
  if (const setting* timeout = pull.find("timeout"); timeout != nullptr && !timeout->null) {
    program.timeout_seconds = parse_number(timeout->text);
    if (!(program.timeout_seconds > 0 && program.timeout_seconds <= limits::timeout_seconds))
      timeout->refuse(fmt::format("Give a number of seconds above 0 and up to {}, with no unit.",
                                  limits::timeout_seconds));
  }
  if (const setting* retries = pull.find("retries"))
    program.retries = retries->count(0, limits::repeats);
  if (const setting* warmup = pull.find("warmup"))
    program.warmup = warmup->count(0, limits::repeats);
  if (const setting* failure = pull.find("on_failure");
      failure != nullptr && !same_word(failure->text, "stop")) {
    program.on_failure = parse_number(failure->text);
    if (!program.on_failure)
      failure->refuse("Choose stop, or a number to record in place of the value.");
  }
  return program;
}

} // namespace

bool is_simulated(const setting& pull) {
  return same_word(pull.text, "bernoulli") || same_word(pull.text, "normal");
}

source read_pull(const setting& pull, listings& listed, const options& options) {
  if (!pull.is_map())
    return source_named(pull, listed);
  const setting& form = form_entry(pull);
  if (form.key == "replay")
    return read_replay(pull, listed, options.correlated.has_value());
  if (form.key == "correlation")
    return read_correlation(form, listed);
  listed_arms(pull, listed);
  if (form.key == "manual")
    return manual_source{.totals = form.choice({"values", "totals"}) == 1};
  return read_program(pull, form);
}

} // namespace topcut
