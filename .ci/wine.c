/* What a Go program needs to run on Wine 8. It is built as bcryptprimitives.dll. */
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length); /* RtlGenRandom */

/* Go gets its random bytes from ProcessPrng, which Wine lacks. */
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T length) {
    return SystemFunction036(data, (ULONG)length);
}

/*
 * Stands in for ExitProcess, in which a busy program now and then hangs for ever.
 * Wine kills the other threads, and then sends SIGUSR1 to have this one cancel
 * their socket reads, which takes a lock that a killed thread may still hold.
 * So block that signal, by Linux's own call, and run nothing more.
 */
__declspec(dllexport) void WINAPI EndProcess(UINT code) {
    enum { rt_sigprocmask = 14, block = 0, usr1 = 10 };
    unsigned long long signals = 1ULL << (usr1 - 1), call = rt_sigprocmask;
    register unsigned long long size __asm__("r10") = sizeof signals;
    __asm__ volatile("syscall" : "+a"(call) : "D"((long long)block), "S"(&signals), "d"(0LL), "r"(size) : "rcx", "r11", "memory");
    TerminateProcess(GetCurrentProcess(), code);
}
