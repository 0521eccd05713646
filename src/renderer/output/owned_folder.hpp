// A folder in which we change only the files that a ledger there shows to be ours, and never an input.
//
// Files come in named groups, which are replaced whole. A group is in the ledger before its files take their names, and
// after those of its earlier self are gone. So however a run ends, a file of a group is either as recorded, or not
// ours.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "output/files.hpp"
#include "scene/paths.hpp"

namespace penumbra::output {

struct FileGroup {
  std::string name;
  uint64_t stamp = 0;       // Of what it was made from.
  std::vector<File> files;  // Their paths are relative to the folder.
  std::string note;         // Is kept in the ledger.
};

// Every method throws scene::Error if the disk fails. Use it from one thread at a time.
class OwnedFolder {
 public:
  static constexpr const char* kLedgerName = ".penumbra-files";

  struct Record {
    uint64_t stamp = 0;
    std::string note;
    // The size and digest of each file.
    std::map<std::string, std::pair<int64_t, uint64_t>> files;
  };

  // Makes and locks the folder.
  explicit OwnedFolder(std::string path);

  [[nodiscard]] std::string path_of(const std::string& name) const { return path_ + "/" + name; }
  [[nodiscard]] const std::map<std::string, Record>& records() const { return records_; }
  // Null unless each of its files is there, with its length.
  [[nodiscard]] const Record* find(const std::string& group) const;
  [[nodiscard]] bool has(const std::string& group, uint64_t stamp) const;

  // Absolute paths of files that must stay as they are, or absent.
  void protect(std::span<const std::string> inputs);
  // Leaves out each group that has another's file in its way, and returns an error for it.
  [[nodiscard]] std::vector<std::string> put(std::vector<FileGroup> groups);
  // Deletes those groups' files, but for any that have been edited or are inputs.
  void remove_if(const std::function<bool(const std::string& group)>& is_unwanted);
  // Shortens the ledger, so that it is the same however the folder came to be. Call it last.
  void finish();

 private:
  enum class FileState : uint8_t { kAbsent, kOwn, kInput, kForeign };

  void read_ledger();
  void append(const std::string& lines);
  [[nodiscard]] FileState state_of(const std::string& group, const std::string& name, std::string_view wanted = {});
  [[nodiscard]] bool is_input(const std::string& path);
  // Fills in the record, and leaves in the group only the files that have to be written. Returns an error, or nothing.
  std::string plan(FileGroup& group, Record& record);
  void delete_own(const std::string& group, const std::string& name);
  void place(const std::string& staged, const std::string& name) const;
  [[nodiscard]] std::string work_path() const { return path_of(".penumbra-work"); }

  std::string path_;
  scene::Descriptor ledger_;
  std::string open_error_;  // A folder that cannot be written can still be found complete.
  uint64_t ledger_digest_ = 0;
  std::map<std::string, Record> records_;
  std::set<std::string> inputs_;
  std::vector<std::string> unidentified_inputs_;
  std::set<std::pair<uint64_t, uint64_t>> input_identities_;  // Devices and inodes.
};

}  // namespace penumbra::output
