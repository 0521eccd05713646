// A reader for each format, and the main function that the reader programs share.
#pragma once

#include <functional>
#include <span>

#include "readers/common/files.hpp"
#include "scene/formats.hpp"
#include "scene/model.hpp"

namespace penumbra::scene {

struct Reply;

// A reader throws Error with the cause alone; its caller names the file. What it returns has yet to be validated.
using Reader = Model (*)(Bytes file, ModelFiles& files);

Model read_gltf(Bytes file, ModelFiles& files);
Model read_obj(Bytes file, ModelFiles& files);
Model read_stl(Bytes file, ModelFiles& files);
Model read_ply(Bytes file, ModelFiles& files);
Model read_off(Bytes file, ModelFiles& files);
Model read_3mf(Bytes file, ModelFiles& files);
Model read_fbx(Bytes file, ModelFiles& files);
Model read_collada(Bytes file, ModelFiles& files);
Model read_ifc(Bytes file, ModelFiles& files);
Model read_urdf(Bytes file, ModelFiles& files);

// Picks one of those by the name of the file that is being read.
Model read_by_ending(Bytes file, ModelFiles& files);

// It is a program of its own, because Assimp takes long to load.
Model read_with_assimp(Bytes file, ModelFiles& files);

// Takes the arguments PROGRAM MODEL CONFINE DIGESTS, of which the last two may be empty,
// and sends a Reply. Returns the exit status.
int serve(std::span<char*> arguments, Reader read);
int serve(std::span<char*> arguments, const std::function<void(ModelFiles&, Reply&)>& answer);

}  // namespace penumbra::scene
