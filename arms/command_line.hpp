#pragma once

#include <topcut/arms.hpp>

#include <span>

namespace topcut {

/// A command's words with their placeholders found, to be filled in for each pull. No shell reads them.
class command_line {
public:
  /// Plain text, or one placeholder.
  struct piece {
    enum class kind { text, seed, slot, cell } type = kind::text;
    std::string text{};                 ///< Plain text, or the placeholder's name.
    const roster* rows = nullptr;       ///< For a cell: the arms or the items.
    std::optional<std::size_t> field{}; ///< For a cell: nothing is the row's name.

    const std::string& cell(std::size_t row) const {
      return field ? rows->cell(row, *field) : rows->names[row];
    }
  };
  using word = std::vector<piece>;

  /// Throws `error`, under `key`, for a placeholder that names nothing. `candidates` must outlive this.
  command_line(const std::vector<std::string>& words, const arms& candidates, std::string key = "pull");

  std::vector<std::string> fill(const pull& which, std::size_t slot = 0) const;

  const std::vector<word>& words() const { return words_; }

  /// The first placeholder that passes `test`, or null.
  const piece* find(const std::function<bool(const piece&)>& test) const;

  const std::string& key() const { return key_; }

  /// Throws `error` if words such as `{Right` and `Answer}` spell a placeholder that names nothing.
  void check_cut_names() const;

private:
  std::optional<piece> placeholder(const std::string& name) const;
  std::string take_word(std::span<const std::string>& words);
  word parse(const std::string& text) const;
  [[noreturn]] void refuse_unknown(const std::string& name, const std::string& advice) const;

  const arms& candidates_;
  std::string key_;
  std::vector<word> words_;
  std::optional<std::string> cut_name_;
};

/// A server's words, in which `{slot}` is the only placeholder.
std::vector<std::string> with_slot(std::vector<std::string> words, std::size_t slot);

/// Whether a shell reads `text` as it stands, but for splitting it at spaces.
bool is_plain_to_shell(std::string_view text);

/// The words as one line that a shell would split into them again.
std::string shell_line(std::span<const std::string> words);

} // namespace topcut
