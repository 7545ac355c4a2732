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
    const auto pointed = may_group_thousands(text, ',') ? std::nullopt : comma_as_point(trimmed(text));
    const auto number = parse_number(pointed ? *pointed : trimmed(text));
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
  pull.allow(key_names(key_section::pull));
  const auto entries = pull.children();
  const auto form = std::ranges::find_if(entries, is_pull_form, &setting::key);
  if (form == entries.end())
    pull.fail("`pull` needs one of `command`, `server`, `replay`, `correlation` and `manual`.");
  for (const setting& entry : entries)
    if (&entry != &*form && !std::ranges::contains(key_names(key_section::pull, form->key), entry.key))
      entry.fail(fmt::format("`{}` does not go with `{}`. Remove one of them.", entry.key, form->key));
  return *form;
}

} // namespace

bool is_simulated(const setting& pull) {
  return same_word(pull.text, "bernoulli") || same_word(pull.text, "normal");
}

source read_pull(const setting& pull, scenario& given, listings& listed, table_columns& columns) {
  if (!pull.is_map())
    return source_named(pull, listed);
  const setting& form = form_entry(pull);
  if (form.key == "replay")
    return read_replay(pull, given, listed, columns);
  if (form.key == "correlation")
    return read_correlation(form.path(), listed, columns);
  listed_arms(pull, listed);
  if (form.key == "manual")
    return manual_source{.totals = form.choice({"values", "totals"}) == 1};
  program_source program{
      .server = form.key == "server", .words = command_words(form), .folder = form.folder()};
  read_keys(pull, program);
  return program;
}

} // namespace topcut
