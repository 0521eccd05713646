// From a format to its reader.
#include "readers/readers.hpp"

#include "scene/error.hpp"

namespace penumbra::scene {
namespace {

Reader reader_of(Format format) {
  switch (format) {
    case Format::kGltf:
      return read_gltf;
    case Format::kObj:
      return read_obj;
    case Format::kStl:
      return read_stl;
    case Format::kPly:
      return read_ply;
    case Format::kOff:
      return read_off;
    case Format::k3mf:
      return read_3mf;
    case Format::kFbx:
      return read_fbx;
    case Format::kCollada:
      return read_collada;
    case Format::kIfc:
      return read_ifc;
    case Format::kUrdf:
      return read_urdf;
    case Format::kOther:
      break;
  }
  fail("it is not ", kFormatNames);
}

}  // namespace

Model read_by_ending(Bytes file, ModelFiles& files) {
  const Format format = format_of(files.current_path());
  if (format != Format::kGltf && as_text(file).starts_with(std::string_view("glTF\2\0\0\0", 8))) {
    fail("it is a binary glTF file, so its name must end in .glb");
  }
  if (as_text(file).starts_with("version https://git-lfs")) {
    fail("it is only a Git LFS pointer; 'git lfs pull' fetches the file itself");
  }
  return reader_of(format)(std::move(file), files);
}

}  // namespace penumbra::scene
