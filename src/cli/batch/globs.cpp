// glob(3) has neither `**` nor ranges, so it matches one step at a time.
#include "cli/batch/globs.hpp"

#include <fmt/core.h>
#include <glob.h>

#include <clocale>
#include <filesystem>
#include <regex>

#include "scene/error.hpp"

namespace penumbra::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

void check_word_count(size_t count) {
  constexpr size_t kMaxWords = 1'000'000;
  if (count > kMaxWords) scene::fail("a pattern's braces make more words than the limit of ", kMaxWords);
}

// Of what stands between the braces; none if that is no range.
Words expand_range(const std::string& inside) {
  static const std::regex form(R"((?:(\d{1,15})\.\.(\d{1,15})|([a-zA-Z])\.\.([a-zA-Z]))(?:\.\.-?(\d{1,15}))?)");
  std::smatch parts;
  if (!std::regex_match(inside, parts, form)) return {};
  const bool letters = parts[3].matched;
  const int64_t first = letters ? *parts[3].first : std::stoll(parts[1]);
  const int64_t last = letters ? *parts[4].first : std::stoll(parts[2]);
  const int64_t step = parts[5].matched ? std::max(std::stoll(parts[5]), 1LL) : 1;
  const auto is_padded = [&](int end) { return parts[end].length() > 1 && *parts[end].first == '0'; };
  const auto width = is_padded(1) || is_padded(2) ? std::max(parts[1].length(), parts[2].length()) : 1;
  check_word_count(std::abs(last - first) / step);
  Words words;
  for (int64_t offset = 0; offset <= std::abs(last - first); offset += step) {
    const int64_t value = first < last ? first + offset : first - offset;
    words.push_back(letters ? std::string(1, static_cast<char>(value)) : fmt::format("{:0{}}", value, width));
  }
  return words;
}

// The choices of the braces that open at `open`, and where they close; none if they are plain letters.
Words choices_at(const std::string& word, size_t open, size_t& close) {
  Words choices;
  size_t start = open + 1;
  int depth = 0;
  for (close = open; close < word.size(); ++close) {
    const char letter = word[close];
    if (letter == '\\') ++close;
    depth += (letter == '{' ? 1 : 0) - (letter == '}' ? 1 : 0);
    if (depth == 0 || (depth == 1 && letter == ',')) {
      choices.push_back(word.substr(start, close - start));
      start = close + 1;
    }
    if (depth == 0) return choices.size() > 1 ? choices : expand_range(choices[0]);
  }
  return {};
}

void add_expansions(const std::string& word, Words& words) {
  for (size_t open = 0; open < word.size(); open += word[open] == '\\' ? 2 : 1) {
    size_t close = 0;
    const Words choices = word[open] == '{' ? choices_at(word, open, close) : Words();
    for (const std::string& choice : choices)
      add_expansions(word.substr(0, open) + choice + word.substr(close + 1), words);
    if (!choices.empty()) return;
  }
  words.push_back(word);
  check_word_count(words.size());
}

std::string escaped(const std::string& name) {
  std::string pattern;
  for (const char letter : name) {
    if (std::string_view("*?[\\~").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

void add_matches(const std::string& pattern, Words& matches) {
  // So that `?` is one letter, and not one byte.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  glob_t found{};
  glob(pattern.c_str(), GLOB_TILDE, nullptr, &found);
  uselocale(before);
  matches.insert(matches.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
}

// A link to a folder counts, but not the folders below it.
void add_folders_below(const std::string& top, Words& folders) {
  std::error_code ignored;
  folders.push_back(top);
  for (fs::recursive_directory_iterator entry(top, fs::directory_options::skip_permission_denied, ignored);
       entry != fs::recursive_directory_iterator(); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_directory(ignored)) {
      folders.push_back(entry->path());
    }
  }
}

}  // namespace

Words expand_braces(const std::string& word) {
  constexpr size_t kMaxBytes = 65536;
  if (word.size() > kMaxBytes) scene::fail("a pattern is longer than the limit of ", kMaxBytes, " bytes");
  Words words;
  add_expansions(word, words);
  return words;
}

bool has_wildcard(const std::string& word) {
  return word.starts_with('~') || word.find_first_of("*?[\\") != std::string::npos;
}

Words expand_wildcards(const std::string& pattern, const std::string& folder) {
  Words matches{pattern.starts_with('/') ? "/" : folder};
  bool at_home = pattern.starts_with('~');
  for (const fs::path& step : fs::path(pattern).relative_path()) {
    Words next;
    for (const std::string& match : matches) {
      if (step == "**") {
        add_folders_below(match, next);
      } else {
        add_matches(at_home ? step : fs::path(escaped(match)) / step, next);
      }
    }
    std::ranges::sort(next);
    next.erase(std::unique(next.begin(), next.end()), next.end());
    matches = std::move(next);
    at_home = false;
  }
  return matches;
}

}  // namespace penumbra::cli
