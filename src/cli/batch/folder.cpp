// Locking, saving and the journal.
#include "cli/batch/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "base/settings.hpp"

namespace penumbra::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJournalName = "journal";

[[noreturn]] void fail_to_update(const std::string& path) {
  scene::fail("cannot write ", path, ": ", scene::system_error_text());
}

}  // namespace

BatchFolder::BatchFolder(std::string path) : path_(std::move(path)) {
  if (!output::is_utf8(path_)) scene::fail("the name of the folder ", path_, " is not UTF-8");
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) scene::fail("cannot make the folder ", path_, ": ", error.message());
  folder_.reset(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder_.get() < 0) scene::fail("cannot open the folder ", path_, ": ", scene::system_error_text());
  lock(folder_);
}

void BatchFolder::lock(const scene::Descriptor& file) const {
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    scene::fail("another batch is writing to ", path_);
  }
}

std::optional<Manifest> BatchFolder::read_manifest() {
  const std::string path = path_of(kManifestName);
  if (!fs::exists(fs::symlink_status(path))) return std::nullopt;
  const scene::MappedFile file(path);
  if (!file.bytes()) scene::fail("cannot read ", path);
  saved_digest_ = scene::digest_of(*file.bytes());
  try {
    Manifest manifest = parse_manifest(*file.bytes());
    manifest.version == 1 ? complete_version_1(manifest) : replay_journal(manifest);
    return manifest;
  } catch (const scene::Error& error) {
    scene::fail(path, ": ", error.what());
  }
}

// Its record of progress was the files themselves.
void BatchFolder::complete_version_1(Manifest& manifest) const {
  const int64_t written = scene::stamp_of(path_of(kManifestName)).modified;
  if (fs::exists(path_of(kContactSheetName))) manifest.contact_sheet = kAnyChecksum;
  for (BatchModel& model : manifest.models) {
    model.release = "0.1.0";
    model.unrecorded_since = std::max<int64_t>(written, 1);
    if (!fs::is_directory(path_of(model.folder))) continue;
    for (size_t slot = 0; slot < manifest.slot_count(); ++slot) {
      if (access(path_of(model, manifest.file_name(slot)).c_str(), F_OK) == 0) model.set_checksum(slot, kAnyChecksum);
    }
  }
}

void BatchFolder::replay_journal(Manifest& manifest) const {
  std::ifstream lines(work_path() + "/" + kJournalName);
  std::string line;
  if (!std::getline(lines, line) || line != std::to_string(saved_digest_)) return;
  // The second line is the release that wrote it.
  std::string release;
  std::getline(lines, release);
  while (std::getline(lines, line)) {
    const output::Json form = output::Json::parse(line, nullptr, false);
    if (!form.is_object()) return;  // The run ended in the middle of this line.
    const auto event = form.get<TaskEvent>();
    if (apply_event(event, manifest)) manifest.models[event.model_index].release = release;
  }
}

// NFS locks only files that are open for writing, so the folder's own lock is not enough.
void BatchFolder::open_journal() {
  if (journal_.get() >= 0) return;
  std::error_code ignored;
  fs::create_directory(work_path(), ignored);
  if (fs::is_symlink(work_path(), ignored)) scene::fail(work_path(), " is a link, and must be the batch's own folder");
  journal_.reset(
      open((work_path() + "/" + kJournalName).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (journal_.get() < 0) fail_to_update(work_path());
  lock(journal_);
}

void BatchFolder::save(const Manifest& manifest) {
  const output::File file{work_path() + "/" + kManifestName, manifest_text(manifest)};
  const uint64_t digest = scene::digest_of(file.bytes);
  if (digest == saved_digest_) return;
  open_journal();
  output::write_files({&file, 1});
  if (rename(file.path.c_str(), path_of(kManifestName).c_str()) != 0 || !folder_.sync()) {
    fail_to_update(path_of(kManifestName));
  }
  saved_digest_ = digest;
}

void BatchFolder::begin(const Manifest& manifest) {
  open_journal();
  save(manifest);
  const std::string heading = scene::text(saved_digest_, "\n", version(), "\n");
  const scene::Descriptor work(open(work_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (ftruncate(journal_.get(), 0) != 0 || !journal_.write(heading.data(), heading.size()) || !work.sync()) {
    fail_to_update(work_path());
  }
}

void BatchFolder::record(std::span<const TaskEvent> events) const {
  std::string lines;
  for (const TaskEvent& event : events) lines += output::json_text(event) + "\n";
  if (!journal_.write(lines.data(), lines.size()) || !journal_.sync()) fail_to_update(work_path());
}

bool BatchFolder::place(const std::string& staged_name, const std::string& destination) const {
  if (fs::exists(fs::symlink_status(destination))) return false;
  const std::string staged = work_path() + "/" + staged_name;
  std::error_code ignored;
  fs::create_directory(scene::folder_of(destination), ignored);
  if (rename(staged.c_str(), destination.c_str()) == 0) return true;
  if (errno != EXDEV) fail_to_update(destination);
  output::write_files({{{destination, output::read_file(staged)}}});
  fs::remove(staged);
  return true;
}

void BatchFolder::finish(const Manifest& manifest) {
  save(manifest);
  if (!fs::exists(work_path())) return;
  open_journal();
  journal_.reset();  // NFS cannot remove a folder while a file in it is open.
  fs::remove_all(work_path());
}

bool apply_event(const TaskEvent& event, Manifest& manifest) {
  const size_t files = manifest.settings.files.size();
  if (event.model_index >= manifest.models.size() || event.view >= manifest.views.size() ||
      (!event.checksums.empty() && event.checksums.size() != files)) {
    scene::fail("a task has reported on a view that the batch does not have");
  }
  BatchModel& model = manifest.models[event.model_index];
  if (event.report && !model.take_reading(*event.report)) return false;
  for (size_t i = 0; i < event.checksums.size(); ++i) {
    if (model.checksum(event.view * files + i) == 0) model.set_checksum(event.view * files + i, event.checksums[i]);
  }
  return true;
}

}  // namespace penumbra::cli
