// Many threads call the library at once, and end.
#include "libsquares.h"
#include <pthread.h>
#include <stdio.h>

enum { ThreadCount = 16 };

static void* work(void* complaint) {
  for (int round = 0; round < 50; round++)
    if (total(100) != 328350 || roundTrip(round) != round) return complaint;
  return NULL;
}

int main(void) {
  pthread_t threads[ThreadCount];
  for (int index = 0; index < ThreadCount; index++)
    pthread_create(&threads[index], NULL, work, "a wrong answer");
  for (int index = 0; index < ThreadCount; index++) {
    void* complaint;
    pthread_join(threads[index], &complaint);
    if (complaint) return puts(complaint), 1;
  }
  puts("fine");
}
