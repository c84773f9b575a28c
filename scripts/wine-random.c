/* Rust's standard library takes random bytes from bcryptprimitives.dll, which Wine 8 lacks. This stands in for it. */

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, (ULONG)size); }
