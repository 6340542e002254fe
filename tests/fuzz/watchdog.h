// libFuzzer's own time limit is by the clock, which a fuzzer that runs at idle priority cannot keep.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Aborts the process unless it is called again within ten seconds of CPU time.
void restart_watchdog(void);

#ifdef __cplusplus
}
#endif
