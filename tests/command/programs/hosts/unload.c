// Unloads a library while its workers, and a thread that has called it, are alive.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static void* useOnce(void* path) {
  void* library = dlopen(path, RTLD_NOW);
  if (!library) return dlerror();
  int (*total)(int) = dlsym(library, "total");
  int answer = total(100);
  dlclose(library);
  return answer == 328350 ? NULL : "a wrong answer";
}

int main(int count, char** paths) {
  for (int round = 0; round < 200; round++) {
    pthread_t thread;
    void* complaint;
    pthread_create(&thread, NULL, useOnce, paths[1]);
    pthread_join(thread, &complaint);
    if (complaint) return puts(complaint), 1;
  }
  puts("fine");
}
