// The life of a reader program.
#include <sys/prctl.h>

#include <csignal>
#include <cstdio>
#include <new>

#include "readers/allowance.hpp"
#include "readers/readers.hpp"
#include "scene/error.hpp"
#include "scene/wire.hpp"

namespace penumbra::scene {

int serve(std::span<char*> arguments, Model (*read)(Bytes, ModelFiles&)) {
  if (arguments.size() != 3) {
    std::fputs("This program is a part of Penumbra; use 'penumbra render'.\n", stderr);
    return 2;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  enforce_allowance();
  Reply reply;
  try {
    ModelFiles files(arguments[1], arguments[2]);
    reply.model = read(files.read_model(), files);
    reply.model.source_files = files.paths_read();
  } catch (const Error& error) {
    reply.error = error.what();
  } catch (const std::bad_alloc&) {
    reply.error = "the file is corrupt or too complex: reading it passed the memory limit";
  } catch (const std::exception& error) {
    reply.error = text("the file is corrupt: ", error.what());
  }
  return send_reply(Descriptor(kReplyDescriptor), reply) ? 0 : 1;
}

}  // namespace penumbra::scene
