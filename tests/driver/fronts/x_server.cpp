#include "fronts/x_server.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>

namespace fronts {

XServer::XServer(const std::vector<std::string>& options) {
  // The server picks a free display, and writes its number to the pipe when it is ready.
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe for Xvfb");
  std::vector<std::string> words{"Xvfb", "-displayfd", std::to_string(ends[1]), "-nolisten", "tcp", "-screen",
                                 "0",    "320x240x24"};
  words.insert(words.end(), options.begin(), options.end());
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  process_ = fork();
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execvp(arguments[0], arguments.data());
    _exit(127);
  }
  close(ends[1]);
  std::string name = ":";
  for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) name += digit;
  close(ends[0]);
  if (name != ":") display_ = XOpenDisplay(name.c_str());
  if (!display_) throw std::runtime_error("Xvfb did not start");
}

XServer::~XServer() {
  XCloseDisplay(display_);
  kill(process_, SIGTERM);
  waitpid(process_, nullptr, 0);
}

Window XServer::open_window(VisualID visual, int width, int height) const {
  XVisualInfo pattern{.visualid = visual};
  int count = 0;
  XVisualInfo* found = XGetVisualInfo(display_, VisualIDMask, &pattern, &count);
  if (!found) throw std::runtime_error("the server has no such visual");
  const Window root = DefaultRootWindow(display_);
  XSetWindowAttributes attributes{.colormap = XCreateColormap(display_, root, found->visual, AllocNone)};
  const Window window = XCreateWindow(display_, root, 0, 0, width, height, 0, found->depth, InputOutput, found->visual,
                                      CWColormap | CWBackPixel | CWBorderPixel, &attributes);
  XFree(found);
  XMapWindow(display_, window);
  return window;
}

void XServer::fill(Drawable drawable, unsigned width, unsigned height, uint32_t color) const {
  XGCValues values{.foreground = color};
  GC pen = XCreateGC(display_, drawable, GCForeground, &values);
  XFillRectangle(display_, drawable, pen, 0, 0, width, height);
  XFreeGC(display_, pen);
}

uint32_t XServer::pixel(Drawable drawable, int x, int y) const {
  XImage* image = XGetImage(display_, drawable, x, y, 1, 1, AllPlanes, ZPixmap);
  if (!image) throw std::runtime_error("the pixel lies outside the drawable");
  const auto value = static_cast<uint32_t>(XGetPixel(image, 0, 0));
  XDestroyImage(image);
  return value & 0xFFFFFF;
}

}  // namespace fronts
