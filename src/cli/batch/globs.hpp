// Patterns of file names, as Bash with `globstar` expands them.
#pragma once

#include <string>
#include <vector>

namespace penumbra::cli {

// `{a,b}`, which may nest, `{1..9}` and `{a..f}`. A word without them is returned as it is. Throws scene::Error past
// a million words.
std::vector<std::string> expand_braces(const std::string& word);

bool has_wildcard(const std::string& word);

// The files and folders that match `*`, `?`, `[...]` and a leading `~`; `**` as a whole step is any number of folders.
// A relative pattern starts from `folder`, whose own name is no pattern.
std::vector<std::string> expand_wildcards(const std::string& pattern, const std::string& folder);

}  // namespace penumbra::cli
