// The subcommands. Each adds its flags and what it does; a failure is thrown as scene::Error.
#pragma once

#include <CLI/App.hpp>
#include <cstdio>
#include <span>
#include <string_view>

namespace penumbra::cli {

void add_render_command(CLI::App& app);
void add_batch_commands(CLI::App& app);
void add_animate_command(CLI::App& app);
void add_compare_shadows_command(CLI::App& app);
void add_depth_precision_command(CLI::App& app);
void add_run_command(CLI::App& app, std::span<char*> program);
void add_info_command(CLI::App& app);

// Takes the program of `penumbra run` off the command line, so that its arguments reach it untouched.
std::span<char*> split_off_program(std::span<char*>& arguments);

// For messages and progress. No work depends on them, so a stream that is closed or full is no error.
void print_aside(std::string_view text, std::FILE* stream = stderr);
void print_warning(std::string_view message);

}  // namespace penumbra::cli
