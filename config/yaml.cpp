#include "config/yaml.hpp"

#include "config/yaml_escapes.hpp"
#include "text/reading.hpp"
#include "text/unicode.hpp"

#include <topcut/error.hpp>
#include <topcut/limits.hpp>

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

namespace topcut {
namespace {

/// Builds settings from the parser's events. yaml-cpp's own nodes would hide repeated keys, lose the spelling
/// of `null`, and leave aliases unbounded.
class setting_builder final : public YAML::EventHandler {
public:
  setting_builder(std::string_view text, const origin& source, std::string key)
      : text_(text), root_{.key = std::move(key), .source = std::make_shared<origin>(source), .line = 1} {}

  const setting& root() const { return root_; }
  const YAML::Mark& latest() const { return latest_; }

  setting at(const YAML::Mark& mark) const {
    return {.source = root_.source, .line = static_cast<std::size_t>(std::max(mark.line, 0)) + 1};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    document_ = mark;
    ++documents_;
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const std::string_view rest = text_.substr(std::min(text_.size(), static_cast<std::size_t>(mark.pos)), 5);
    const std::string word(rest.substr(0, rest.find_first_of(expects_key() ? ": \t\n,]}" : " \t\n,]}")));
    const bool spelled = YAML::IsNullString(word);
    add_text(mark, anchor, {.text = spelled ? word : "", .null = spelled && !word.empty()});
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const std::string text = with_escapes_mended(value);
    if (text.contains('\0'))
      at(mark).fail("An escape here gives a NUL, which no program can be given. Remove it.");
    if (tag.size() > 1 && tag.starts_with('!'))
      at(mark).fail(fmt::format("YAML takes `{}` for a tag. Put the value in quotes.", tag));
    add_text(mark, anchor, {.text = text, .quoted = tag == "!" || tag.ends_with(":str")});
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end())
      at(mark).fail("This alias is within the value that it stands for. Remove it.");
    measured copy = target->second;
    copy.value.line = at(mark).line;
    charge(mark, copy.size);
    add(std::move(copy), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, setting::form::list);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, setting::form::map);
  }

  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

private:
  /// What a value amounts to once its aliases are expanded.
  struct extent {
    std::size_t nodes = 1;
    std::size_t bytes = 0;
    std::size_t depth = 0;
  };

  struct measured {
    setting value{};
    extent size{};
  };

  struct collection {
    measured whole{};
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::vector<setting> children{};
    std::optional<setting> key{}; ///< One that waits for its value.
    std::map<std::string, std::size_t> key_lines{};
    std::optional<setting> merged{}; ///< The value of `<<`.
  };

  bool expects_key() const {
    return !open_.empty() && open_.back().whole.value.is_map() && !open_.back().key;
  }

  const std::string& current_key() const {
    if (open_.empty())
      return root_.key;
    return open_.back().key ? open_.back().key->text : open_.back().whole.value.key;
  }

  void charge(const YAML::Mark& mark, const extent& size) {
    latest_ = mark;
    total_.nodes += size.nodes;
    total_.bytes += size.bytes;
    if (open_.size() + size.depth > limits::yaml_depth)
      at(mark).fail(
          fmt::format("The YAML is nested deeper than the limit of {} levels.", limits::yaml_depth));
    if (total_.nodes > limits::yaml_nodes || total_.bytes > limits::yaml_expanded_bytes)
      at(mark).fail(
          fmt::format("With its aliases expanded, the YAML is past the limit of {} values or {} MiB. "
                      "Put long lists in a CSV file.",
                      limits::yaml_nodes, limits::yaml_expanded_bytes >> 20U));
  }

  void add_text(const YAML::Mark& mark, YAML::anchor_t anchor, const setting& value) {
    measured scalar{value, {.bytes = value.text.size()}};
    scalar.value.source = root_.source;
    scalar.value.line = at(mark).line;
    charge(mark, scalar.size);
    add(std::move(scalar), anchor);
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, setting::form shape) {
    measured whole{at(mark), {.depth = 1}};
    whole.value.shape = shape;
    whole.value.key = current_key();
    charge(mark, whole.size);
    open_.push_back({.whole = std::move(whole), .anchor = anchor});
  }

  void close() {
    collection last = std::move(open_.back());
    open_.pop_back();
    add_merged_entries(last);
    last.whole.value.parts = std::make_shared<const std::vector<setting>>(std::move(last.children));
    add(std::move(last.whole), last.anchor);
  }

  void add(measured part, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor)
      anchors_[anchor] = part;
    part.value.key = current_key();
    if (open_.empty()) {
      if (documents_ == 1)
        root_ = std::move(part.value);
      else if (!part.value.is_text() || !part.value.text.empty() || documents_ > 2)
        at(document_).fail("A second YAML document starts here. A scenario is one document.");
      return;
    }
    collection& parent = open_.back();
    extent& size = parent.whole.size;
    size = {size.nodes + part.size.nodes, size.bytes + part.size.bytes,
            std::max(size.depth, part.size.depth + 1)};
    if (expects_key()) {
      take_key(parent, std::move(part.value));
      return;
    }
    const auto key = std::exchange(parent.key, std::nullopt);
    part.value.line = key ? key->line : part.value.line;
    if (key && key->text == "<<" && !key->quoted)
      parent.merged = std::move(part.value);
    else
      parent.children.push_back(std::move(part.value));
  }

  /// A map's own keys come before merged ones, and an earlier merged map before a later one.
  static void add_merged_entries(collection& map) {
    if (!map.merged)
      return;
    for (const setting& other : map.merged->elements()) {
      if (!other.is_map())
        other.refuse("It merges a map, or a list of maps, such as `<<: *defaults`.");
      for (const setting& entry : other.children())
        if (map.key_lines.emplace(entry.key, entry.line).second)
          map.children.push_back(entry);
    }
  }

  static void take_key(collection& map, setting key) {
    if (!key.is_text() || key.text.empty())
      key.fail("A key must be a word. Put quotes around a value that holds braces or a colon.");
    if (key.text.size() > limits::key_bytes)
      key.fail(fmt::format("The key is longer than the limit of {} bytes.", limits::key_bytes));
    if (const auto [first, fresh] = map.key_lines.emplace(key.text, key.line); !fresh)
      key.fail(fmt::format("`{}` is given twice, first on line {}. Remove one.", key.text, first->second));
    map.key = std::move(key);
  }

  std::string_view text_;
  setting root_;
  std::vector<collection> open_;
  std::map<YAML::anchor_t, measured> anchors_;
  extent total_{.nodes = 0};
  std::size_t documents_ = 0;
  YAML::Mark document_;
  YAML::Mark latest_;
};

void emit_setting(YAML::Emitter& out, const setting& value) {
  if (value.null) {
    out << YAML::Null;
  } else if (value.is_text()) {
    out << (value.quoted ? YAML::DoubleQuoted : YAML::Auto) << value.text;
  } else {
    out << YAML::Flow << (value.is_map() ? YAML::BeginMap : YAML::BeginSeq);
    for (const setting& child : value.children()) {
      if (value.is_map())
        out << child.key;
      emit_setting(out, child);
    }
    out << (value.is_map() ? YAML::EndMap : YAML::EndSeq);
  }
}

} // namespace

std::string plain_text(std::string_view bytes, const std::string& name) {
  if (const std::size_t valid = utf8_length(bytes); valid < bytes.size())
    throw error(fmt::format("{}:{}: This is not UTF-8 text. Save it as UTF-8.", name,
                            1 + line_breaks(bytes.substr(0, valid))));
  std::string text;
  for (std::size_t i = bytes.starts_with("\uFEFF") ? 3 : 0; i < bytes.size(); ++i)
    if (bytes[i] != '\n' || i == 0 || bytes[i - 1] != '\r')
      text += bytes[i] == '\r' ? '\n' : bytes[i];
  return text;
}

setting parse_yaml(std::string_view bytes, const origin& source, const std::string& key) {
  const std::string text = plain_text(bytes, source.name);
  setting_builder builder(text, source, key);
  if (text.size() > limits::yaml_bytes)
    builder.root().fail(
        fmt::format("The YAML is larger than the limit of {} MiB.", limits::yaml_bytes >> 20U));
  try {
    // yaml-cpp overlooks a quote that is never closed if the text ends with a line break.
    std::istringstream input(with_pairs_hidden(text) + (text.ends_with('\n') ? "#" : ""));
    YAML::Parser parser(input);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& failure) {
    if (failure.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
      builder.at(builder.latest()).fail("A quote on or after this line is never closed. Close it.");
    builder.at(failure.mark)
        .fail(fmt::format(
            "This is not valid YAML: {}. Indent with spaces, and put single quotes around a value "
            "that holds braces, a colon or a backslash.",
            failure.msg));
  }
  return builder.root();
}

std::string to_yaml(const setting& value) {
  YAML::Emitter out;
  emit_setting(out, value);
  return out.c_str();
}

} // namespace topcut
