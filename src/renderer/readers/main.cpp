// The program that reads the formats for which we have readers of our own.
#include "readers/readers.hpp"

int main(int argc, char** argv) {
  return penumbra::scene::serve({argv, static_cast<size_t>(argc)}, penumbra::scene::read_by_ending);
}
