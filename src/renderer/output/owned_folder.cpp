// The ledger is lines of JSON: its format, and then a group on each. A later line replaces an earlier one.
#include "output/owned_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "output/cut_short.hpp"
#include "output/json_forms.hpp"

namespace penumbra::output {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLedgerFormat = "penumbra-files";
constexpr int kLedgerVersion = 1;

std::string ledger_heading() { return json_text({{"format", kLedgerFormat}, {"version", kLedgerVersion}}) + "\n"; }

std::string ledger_line(const std::string& group, const OwnedFolder::Record& record) {
  return json_text({{"group", group}, {"stamp", record.stamp}, {"note", record.note}, {"files", record.files}}) + "\n";
}

// Files are deleted by these names.
void check_stays_inside(const fs::path& name) {
  if (name.empty() || name.is_absolute() || std::ranges::count(name, "..") > 0 ||
      name.native().find('\0') != std::string::npos) {
    scene::fail("'", scene::one_line(name.native()), "' lies outside the folder");
  }
}

std::optional<std::pair<uint64_t, uint64_t>> identity_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

OwnedFolder::OwnedFolder(std::string path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) scene::fail("cannot make the folder ", scene::one_line(path), ": ", error.message());
  path_ = scene::real_path(path);
  ledger_.reset(open(path_of(kLedgerName).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (ledger_.get() < 0) open_error_ = scene::system_error_text();
  if (ledger_.get() >= 0 && flock(ledger_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    scene::fail("another writer is at work in ", scene::one_line(path));
  }
  try {
    read_ledger();
  } catch (const std::exception& failure) {
    scene::fail(scene::one_line(scene::text(path_of(kLedgerName), ": ", failure.what())));
  }
}

void OwnedFolder::read_ledger() {
  const scene::MappedFile file(path_of(kLedgerName));
  const std::string_view all = file.bytes().value_or("");
  size_t start = 0;
  for (size_t end = 0; (end = all.find('\n', start)) != std::string_view::npos; start = end + 1) {
    const Json form = parse_json(all.substr(start, end - start));
    if (start == 0) {
      if (form.at("format") != kLedgerFormat || form.at("version") > kLedgerVersion)
        scene::fail("it is from a newer Penumbra");
      continue;
    }
    Record& record = records_[form.at("group")] = {form.at("stamp"), form.at("note")};
    form.at("files").get_to(record.files);
    for (const auto& [name, content] : record.files) check_stays_inside(name);
  }
  ledger_digest_ = scene::digest_of(all.substr(0, start));
  // A run has ended in the middle of this line.
  if (start < all.size() && ledger_.get() >= 0 && ftruncate(ledger_.get(), static_cast<off_t>(start)) != 0)
    scene::fail(scene::system_error_text());
}

void OwnedFolder::append(const std::string& lines) {
  const off_t length = lseek(ledger_.get(), 0, SEEK_END);
  const std::string text = length == 0 ? ledger_heading() + lines : lines;
  ledger_digest_ = 0;
  if (ledger_.write(text.data(), text.size()) && ledger_.sync()) return;
  const std::string reason = scene::system_error_text();
  std::ignore = ftruncate(ledger_.get(), length);
  scene::fail("cannot write ", scene::one_line(path_of(kLedgerName)), ": ", reason);
}

const OwnedFolder::Record* OwnedFolder::find(const std::string& group) const {
  const auto found = records_.find(group);
  const auto is_there = [this](const auto& file) {
    return scene::stamp_of(path_of(file.first)).bytes == file.second.first;
  };
  return found != records_.end() && std::ranges::all_of(found->second.files, is_there) ? &found->second : nullptr;
}

bool OwnedFolder::has(const std::string& group, uint64_t stamp) const {
  const auto found = records_.find(group);
  return found != records_.end() && found->second.stamp == stamp && find(group);
}

void OwnedFolder::protect(std::span<const std::string> inputs) {
  for (const std::string& input : inputs) {
    if (inputs_.insert(input).second) unidentified_inputs_.push_back(input);
  }
}

bool OwnedFolder::is_input(const std::string& path) {
  if (inputs_.contains(path)) return true;
  const auto identity = identity_of(path);
  if (!identity) return false;
  for (const std::string& input : std::exchange(unidentified_inputs_, {})) {
    if (const auto other = identity_of(input)) input_identities_.insert(*other);
  }
  return input_identities_.contains(*identity);
}

OwnedFolder::FileState OwnedFolder::state_of(const std::string& group, const std::string& name,
                                             std::string_view wanted) {
  const std::string path = path_of(name);
  if (is_input(path)) return FileState::kInput;
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(path, ignored))) return FileState::kAbsent;
  const auto record = records_.find(group);
  if (record == records_.end() || !record->second.files.contains(name)) return FileState::kForeign;
  const auto [size, digest] = record->second.files[name];
  const scene::MappedFile file(path);
  if (!file.bytes()) return FileState::kForeign;
  const std::string_view bytes = *file.bytes();
  const bool is_cut =
      std::ssize(bytes) < size && (wanted.starts_with(bytes) || is_cut_short(bytes, scene::extension_of(name)));
  return is_cut || scene::digest_of(bytes) == digest ? FileState::kOwn : FileState::kForeign;
}

std::string OwnedFolder::plan(FileGroup& group, Record& record) {
  std::vector<File> changed;
  for (File& file : group.files) {
    if (file.inputs) protect(*file.inputs);
    record.files[file.path] = {std::ssize(file.bytes), scene::digest_of(file.bytes)};
    // The very bytes that we would write are ours, even if a copy of the folder has left the hidden ledger behind.
    if (scene::MappedFile(path_of(file.path)).bytes() == file.bytes) continue;
    const FileState state = state_of(group.name, file.path, file.bytes);
    const std::string path = scene::one_line(path_of(file.path));
    if (state == FileState::kInput)
      return scene::text("cannot write ", path, ": it is one of the inputs; choose another folder");
    if (state == FileState::kForeign)
      return path + " is not as Penumbra wrote it, so it is left alone; move it, or choose another folder";
    changed.push_back(std::move(file));
  }
  group.files = std::move(changed);
  return {};
}

void OwnedFolder::delete_own(const std::string& group, const std::string& name) {
  if (state_of(group, name) != FileState::kOwn) return;
  if (unlink(path_of(name).c_str()) != 0)
    scene::fail("cannot delete ", scene::one_line(path_of(name)), ": ", scene::system_error_text());
}

void OwnedFolder::place(const std::string& staged, const std::string& name) const {
  const std::string path = path_of(name);
  if (rename(staged.c_str(), path.c_str()) == 0) return;
  std::error_code ignored;
  fs::create_directories(scene::folder_of(path), ignored);
  if (rename(staged.c_str(), path.c_str()) == 0) return;
  if (errno != EXDEV) scene::fail("cannot write ", scene::one_line(path), ": ", scene::system_error_text());
  write_files({{{path, read_file(staged)}}});
}

std::vector<std::string> OwnedFolder::put(std::vector<FileGroup> groups) {
  std::vector<std::string> errors;
  std::map<std::string, Record> planned;
  std::vector<File> staged;
  std::vector<std::string> names;
  std::string lines;
  for (FileGroup& group : groups) {
    Record record{group.stamp, group.note};
    if (std::string error = plan(group, record); !error.empty()) {
      errors.push_back(std::move(error));
      continue;
    }
    for (File& file : group.files) {
      staged.push_back({scene::text(work_path(), "/", staged.size()), std::move(file.bytes)});
      names.push_back(file.path);
    }
    lines += ledger_line(group.name, record);
    planned[group.name] = std::move(record);
  }
  if (planned.empty()) return errors;
  if (ledger_.get() < 0) scene::fail("cannot write to ", scene::one_line(path_), ": ", open_error_);
  std::error_code ignored;
  fs::create_directory(work_path(), ignored);
  if (fs::is_symlink(work_path(), ignored))
    scene::fail(scene::one_line(work_path()), " is a link, and must be our own folder");
  write_work_files(staged);

  for (const std::string& name : names) unlink(path_of(name).c_str());
  for (const auto& [group, record] : planned) {
    if (!records_.contains(group)) continue;
    for (const auto& [name, content] : records_[group].files) {
      if (!record.files.contains(name)) delete_own(group, name);
    }
  }
  append(lines);
  for (auto& [group, record] : planned) records_[group] = std::move(record);
  for (size_t i = 0; i < names.size(); ++i) place(staged[i].path, names[i]);
  return errors;
}

void OwnedFolder::remove_if(const std::function<bool(const std::string&)>& is_unwanted) {
  std::set<fs::path> folders;
  for (auto record = records_.begin(); record != records_.end();) {
    if (!is_unwanted(record->first)) {
      ++record;
      continue;
    }
    for (const auto& [name, content] : record->second.files) {
      delete_own(record->first, name);
      for (fs::path folder = fs::path(name).parent_path(); !folder.empty(); folder = folder.parent_path())
        folders.insert(folder);
    }
    record = records_.erase(record);
  }
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) rmdir(path_of(*folder).c_str());
}

void OwnedFolder::finish() {
  if (ledger_.get() < 0) return;
  std::string text = ledger_heading();
  for (const auto& [group, record] : records_) text += ledger_line(group, record);
  if (records_.empty()) {
    unlink(path_of(kLedgerName).c_str());
  } else if (scene::digest_of(text) != ledger_digest_) {
    std::error_code ignored;
    fs::create_directory(work_path(), ignored);
    const File file{work_path() + "/ledger", std::move(text)};
    write_work_files({&file, 1});
    place(file.path, kLedgerName);
  }
  std::error_code ignored;
  fs::remove_all(work_path(), ignored);
  flock(ledger_.get(), LOCK_UN);  // A child that was forked meanwhile has the descriptor too.
  ledger_.reset();
  open_error_ = "the writer is closed";
}

}  // namespace penumbra::output
