#!/bin/sh
# Links the empty libraries that stand for Doorstop on Linux and macOS. Needs lld and binutils.
# They must really load: macOS ends a process whose inserted library does not.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# dyld refuses a library that does not name libSystem.
cat > "$work/libSystem.tbd" <<TBD
--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '/usr/lib/libSystem.B.dylib'
...
TBD
for arch in x86_64 arm64; do
	lld -flavor darwin -dylib -arch $arch -platform_version macos 11.0 11.0 -adhoc_codesign \
		-install_name @rpath/libdoorstop.dylib -o doorstop-$arch.dylib "$work/libSystem.tbd"
done
as -o "$work/empty.o" /dev/null
lld -flavor gnu -shared -s -o doorstop.so "$work/empty.o"
chmod -x doorstop-*.dylib doorstop.so
