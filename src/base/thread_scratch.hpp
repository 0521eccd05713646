// Working memory that each thread keeps for itself.
#pragma once

#include <pthread.h>

namespace penumbra {

// The calling thread's own T, made at first use and freed when the thread ends. Unlike a thread_local object it is
// still there while exit handlers run, which may draw.
template <class T>
T& thread_scratch() {
  static thread_local T* own = nullptr;
  if (own) return *own;
  static const pthread_key_t key = [] {
    pthread_key_t made = 0;
    pthread_key_create(&made, [](void* scratch) {
      delete static_cast<T*>(scratch);
      own = nullptr;
    });
    return made;
  }();
  own = new T;
  pthread_setspecific(key, own);
  return *own;
}

}  // namespace penumbra
