#include "report/figures.hpp"
#include "report/json_writer.hpp"
#include "report/layout.hpp"
#include "text/display.hpp"

#include <topcut/report.hpp>

#include <ostream>

namespace topcut {

void write_table(std::ostream& out, const preview& plan) {
  const auto line = [&](std::string_view label, const std::string& text) {
    reporting::print_paragraph(out, one_line(text), fmt::format("{:<13}", label));
  };
  line("Protocol", fmt::format("{}: {}", plan.protocol, plan.summary));
  line("Arms", with_commas(plan.arms) + (plan.items    ? ", all on the same " + counted(*plan.items, "item")
                                         : plan.paired ? ", paired: all share their seeds and move in step"
                                                       : ""));
  line("Agents", fmt::format("{}, on {} here", with_commas(plan.agents), counted(plan.slots, "slot")));
  line("Assumes", plan.assumes.empty() ? "nothing, so it can state no guarantee" : plan.assumes);
  line("First round", counted(plan.first_round_pulls, "pull"));
  line("Pulls", fmt::format("at least {}{}", with_commas(plan.least_pulls),
                            plan.most_pulls ? " and at most " + with_commas(*plan.most_pulls) : ""));
  if (plan.max_cost)
    line("Cost", fmt::format("no pull starts once {} is spent", reporting::significant(*plan.max_cost, 12)));
  if (plan.deadline_seconds)
    line("Deadline", "no pull starts after " + reporting::duration(*plan.deadline_seconds));
  if (!plan.first_pulls.empty())
    out << "\nThe first pulls, as a shell would make them:\n";
  for (const std::string& command : plan.first_pulls)
    out << "  " << one_line(command) << '\n';
  out << "\nThe scenario is sound. Nothing was pulled.\n";
}

void write_json(std::ostream& out, const preview& plan) {
  reporting::json_writer json(out);
  json.object([&] {
    json.member("protocol", plan.protocol);
    json.member("arms", plan.arms);
    json.member("items", plan.items);
    json.member("paired", plan.paired);
    json.member("agents", plan.agents);
    json.member("slots", plan.slots);
    json.member("assumes", plan.assumes.empty() ? std::nullopt : std::optional(plan.assumes));
    json.member("first_round_pulls", plan.first_round_pulls);
    json.member("least_pulls", plan.least_pulls);
    json.member("most_pulls", plan.most_pulls);
    json.member("max_cost", plan.max_cost);
    json.member("deadline_seconds", plan.deadline_seconds);
    json.key("first_pulls").list(plan.first_pulls);
    json.key("notes").list(plan.notes);
  });
}

} // namespace topcut
