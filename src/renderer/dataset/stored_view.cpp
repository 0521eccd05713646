// Reading a view's sidecar.
#include "dataset/stored_view.hpp"

namespace penumbra::dataset {

ViewFacts read_facts(const std::string& sidecar_path) {
  const std::string text = output::read_file(sidecar_path);
  try {
    const output::Json sidecar = output::parse_json(text);
    ViewFacts facts{output::frame_of_sidecar(sidecar)};
    output::read_member(sidecar, "bounds", facts.bounds);
    output::read_member(sidecar, "up", facts.up);
    output::read_member(sidecar, "greatest_depth", facts.greatest_depth);
    output::read_member(sidecar, "classes", facts.classes);
    render::validate(facts.frame.resolution);
    return facts;
  } catch (const output::Json::exception& error) {
    scene::fail(scene::one_line(sidecar_path), ": ", output::describe(error));
  } catch (const scene::Error& error) {
    scene::fail(scene::one_line(sidecar_path), ": ", error.what());
  }
}

}  // namespace penumbra::dataset
