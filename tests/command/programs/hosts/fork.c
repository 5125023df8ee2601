// Forks while other threads are in the library, allocating, printing and running parallel loops.
#include "libsquares.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_bool isDone;

static void* allocate(void* unused) {
  while (!isDone) churn(1);
  return unused;
}

static void* print(void* unused) {
  while (!isDone) say(1);
  return unused;
}

static void* loop(void* unused) {
  while (!isDone) total(100);
  return unused;
}

static bool childSucceeds(void) {
  pid_t child = fork();
  if (child == 0) {
    alarm(60);
    say(2);
    _exit(total(100) != 328350 || total(100) != 328350 || churn(3) != 3);
  }
  int status;
  return waitpid(child, &status, 0) == child && status == 0;
}

int main(void) {
  freopen("/dev/null", "w", stdout);
  void* (*jobs[])(void*) = {allocate, print, loop};
  pthread_t threads[3];
  for (int index = 0; index < 3; index++) pthread_create(&threads[index], NULL, jobs[index], NULL);
  int successes = 0;
  while (successes < 100 && childSucceeds()) successes++;
  isDone = true;
  for (int index = 0; index < 3; index++) pthread_join(threads[index], NULL);
  return successes < 100;
}
