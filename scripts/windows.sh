# Sourced after common.sh: building for Windows on Linux, and running the result.
# shellcheck shell=bash disable=SC2016,SC2154

windows=x86_64-pc-windows-gnu

# Lets `cargo --target $windows` build programs that need no DLL of MinGW's. Fails if the tools cannot be had.
use_mingw() {
  # Debian's other flavour, win32, has no std::thread, which the C++ encoders use.
  need gcc-mingw-w64-x86-64-posix g++-mingw-w64-x86-64-posix || return
  command -v x86_64-w64-mingw32-g++-posix >/dev/null || return
  need_target "$windows" || return
  export CC_x86_64_pc_windows_gnu=x86_64-w64-mingw32-gcc-posix
  export CXX_x86_64_pc_windows_gnu=x86_64-w64-mingw32-g++-posix
  # The linker prefers a DLL to a static library beside it, so it is shown a folder with only the static ones first.
  mkdir -p "$target/mingw-static"
  local library
  for library in libstdc++.a libpthread.a; do
    ln -sf "$(x86_64-w64-mingw32-g++-posix -print-file-name=$library)" "$target/mingw-static"
  done
  printf '#!/bin/sh\nexec x86_64-w64-mingw32-gcc-posix -L"${0%%/*}" "$@"\n' >"$target/mingw-static/gcc"
  chmod +x "$target/mingw-static/gcc"
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=$target/mingw-static/gcc
}

# Lets `wine` and `cargo test --target $windows` run those programs, in a Wine prefix of the checkout's own.
use_wine() {
  need wine wine64
  export WINEPREFIX=$target/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
  # Debian's Wine has no preloader, so with random addresses one start in thousands finds its place taken.
  if setarch -R true; then
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER='setarch -R wine'
  else
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
  fi
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  mkdir -p "$WINEPREFIX"
  # Kept running, since starting Wine for each command takes seconds.
  wineserver --persistent=60 || true
  wineboot --init &>/dev/null
  [[ -e $library ]] || x86_64-w64-mingw32-gcc-posix -shared -o "$library" "$root/scripts/wine-random.c" -ladvapi32
}
