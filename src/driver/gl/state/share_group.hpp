// The objects that contexts share.
#pragma once

#include "base/fork.hpp"
#include "state/name_table.hpp"

namespace penumbra::state {

class Buffer;
class DisplayList;
class Renderbuffer;
class Sampler;
class Texture;
struct AssemblyProgram;
struct ShaderOrProgram;
struct Sync;

struct ShareGroup {
  NameTable<Buffer> buffers;
  NameTable<Texture> textures;
  NameTable<Sampler> samplers;
  NameTable<Renderbuffer> renderbuffers;
  NameTable<DisplayList> display_lists;
  NameTable<AssemblyProgram> assembly_programs;
  NameTable<Sync> syncs;  // A GLsync is the name, cast to a pointer, so a stale one is harmless.
  NameTable<ShaderOrProgram> shaders_and_programs;
  Mutex shader_lifetimes;  // Guards the use counts that keep a deleted shader's or program's name alive.
};

}  // namespace penumbra::state
