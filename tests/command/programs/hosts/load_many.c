// Loads each library that is named, and calls it first on a thread that has never used it. The
// argument is in a vector register while that thread's storage is allocated.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static void* callFirst(void* library) {
  double (*roundTrip)(double) = dlsym(library, "roundTrip");
  return roundTrip(2.5) == 2.5 ? NULL : "a wrong answer";
}

int main(int count, char** paths) {
  for (int index = 1; index < count; index++) {
    void* library = dlopen(paths[index], RTLD_NOW);
    if (!library) return puts(dlerror()), 1;
    pthread_t thread;
    void* complaint;
    pthread_create(&thread, NULL, callFirst, library);
    pthread_join(thread, &complaint);
    if (complaint) return puts(complaint), 1;
  }
  printf("%d loaded\n", count - 1);
}
