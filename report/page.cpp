#include "report/page.hpp"

#include "report/assets.hpp"

#include <topcut/report.hpp>

#include <kainjow/mustache.hpp>

#include <stdexcept>

namespace topcut::reporting {
namespace {

namespace mustache = kainjow::mustache;

/// Within a script element, `</script` or `<!--` would end the data whatever JSON string it is in.
std::string safe_in_script(std::string_view json) {
  std::string safe;
  for (const char each : json)
    if (each == '<')
      safe += "\\u003c";
    else
      safe += each;
  return safe;
}

mustache::list text_list(const std::vector<std::string>& texts) {
  mustache::list all;
  for (const std::string& text : texts)
    all.emplace_back(for_terminal(text));
  return all;
}

mustache::object cell_data(const column& of, const std::string& text) {
  return {{"text", text}, {"left", of.align == align::left}};
}

mustache::object table_data(const page& content) {
  mustache::list headings;
  std::vector<mustache::list> cells(content.highlighted.size());
  for (const column& each : content.columns) {
    if (width_of(each) == 0)
      continue;
    headings.emplace_back(cell_data(each, each.heading));
    for (std::size_t row = 0; row < cells.size(); ++row)
      cells[row].emplace_back(cell_data(each, each.cells[row]));
  }
  mustache::list rows;
  for (std::size_t row = 0; row < cells.size(); ++row)
    rows.emplace_back(mustache::object{{"cells", cells[row]}, {"highlighted", content.highlighted[row]}});
  return {{"title", content.table_title},
          {"caption", content.table_caption},
          {"unlisted", std::to_string(content.unlisted_rows)},
          {"headings", headings},
          {"rows", rows}};
}

} // namespace

void write_page(std::ostream& out, const page& content) {
  mustache::list figures;
  for (const auto& [label, value] : content.figures)
    figures.emplace_back(mustache::object{{"label", label}, {"value", value}});
  const mustache::data data(mustache::object{{"title", content.title},
                                             {"status", content.status},
                                             {"banner", content.banner},
                                             {"subject", content.subject},
                                             {"lead", content.lead},
                                             {"limits", text_list(content.limits)},
                                             {"answer", text_list(content.answer)},
                                             {"more_answer", content.more_answer},
                                             {"remarks", text_list(content.remarks)},
                                             {"notes", text_list(content.notes)},
                                             {"figures", figures},
                                             {"table", table_data(content)},
                                             {"footer", text_list(content.footer)},
                                             {"json", safe_in_script(content.json)},
                                             {"style", assets::page_css},
                                             {"chart_js", assets::chart_js},
                                             {"common_js", assets::common_js},
                                             {"script", content.script}});
  mustache::mustache form(assets::page_html);
  form.render(data, out);
  if (!form.is_valid())
    throw std::logic_error("The page's template is broken: " + form.error_message());
}

} // namespace topcut::reporting
