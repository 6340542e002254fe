#include "watchdog.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

static void on_expiry(int signal) {
  (void)signal;
  static const char message[] = "broken promise: no input takes ten seconds\n";
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  abort();
}

void restart_watchdog(void) {
  static int is_installed;
  if (!is_installed) signal(SIGVTALRM, on_expiry);
  is_installed = 1;
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {.tv_sec = 10}}, NULL);
}
