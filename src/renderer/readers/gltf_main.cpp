// The program that reads glTF files.
#include "readers/readers.hpp"

int main(int argc, char** argv) {
  return penumbra::scene::serve({argv, static_cast<size_t>(argc)}, penumbra::scene::read_gltf);
}
