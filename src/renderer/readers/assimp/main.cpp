// The program that reads every format but glTF.
#include "readers/readers.hpp"

int main(int argc, char** argv) {
  return penumbra::scene::serve({argv, static_cast<size_t>(argc)}, penumbra::scene::read_with_assimp);
}
