// The life of a reader program.
#include <sys/prctl.h>

#include <csignal>
#include <cstdio>
#include <new>

#include "readers/common/allowance.hpp"
#include "readers/readers.hpp"
#include "scene/error.hpp"
#include "scene/wire.hpp"

namespace penumbra::scene {

int serve(std::span<char*> arguments, Reader read) {
  return serve(arguments, [read](ModelFiles& files, Reply& reply) { reply.model = read(files.read_model(), files); });
}

int serve(std::span<char*> arguments, const std::function<void(ModelFiles&, Reply&)>& answer) {
  if (arguments.size() != 4) {
    std::fputs("This program is a part of Penumbra; use 'penumbra render'.\n", stderr);
    return 2;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  enforce_allowance();
  Reply reply;
  std::optional<ModelFiles> files;
  try {
    files.emplace(arguments[1], arguments[2], *arguments[3] != '\0');
    answer(*files, reply);
  } catch (const Error& error) {
    reply.error = error.what();
  } catch (const std::bad_alloc&) {
    reply.error = "it does not fit in memory, or passed the reader's limit on memory";
  } catch (const std::exception& error) {
    reply.error = text("the reader failed on it: ", error.what());
  }
  if (files) reply.model.source_files = files->record();
  return send_reply(Descriptor(kReplyDescriptor), reply) ? 0 : 1;
}

}  // namespace penumbra::scene
