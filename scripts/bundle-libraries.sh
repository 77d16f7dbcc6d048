#!/usr/bin/env bash
# Usage: scripts/bundle-libraries.sh PREFIX
# Makes the hive-tune installed under PREFIX run on any Linux of its architecture. It gets every
# library that it loads, glibc and the loader included, and a launcher that uses those.
set -euo pipefail

prefix=$1
home=$prefix/lib/hive-native
notices=$prefix/share/doc/hive-native/libraries
tls_module=$(pkg-config --variable=giomoduledir gio-2.0)/libgiognutls.so
mkdir -p "$home/libraries/gio" "$notices"

# The package that owns a file may list it under /lib or under /usr/lib.
copy_notice() {
    local path package
    path=$(realpath "$1")
    package=$(dpkg-query --search "*${path#/usr}" | sed -n '1s/:.*//p')
    cp "/usr/share/doc/$package/copyright" "$notices/$package.copyright"
    dpkg-query --show --showformat '${source:Package} ${source:Version}\n' "$package"
}

# glibc loads libgcc_s by name when a thread ends early, so ldd does not list it.
mapfile -t libraries < <({
    ldd "$home/hive-tune" "$tls_module" | awk '$2 == "=>" { print $3 }'
    cc -print-file-name=libgcc_s.so.1
} | sort -u)
loader=$(readelf --program-headers "$home/hive-tune" | sed -n 's/.*interpreter: \(.*\)]/\1/p')

cp --dereference "${libraries[@]}" "$home/libraries"
cp "$tls_module" "$home/libraries/gio"
# The loader is the running program, so it is the one that must be beside the jar.
cp --dereference "$loader" "$home/loader"
strip "$home/hive-tune"
for library in "${libraries[@]}" "$tls_module"; do
    copy_notice "$library"
done | sort -u >"$notices/SOURCE-PACKAGES"
cp -r --dereference /usr/share/common-licenses "$notices"

rm "$prefix/bin/hive-tune"
install /dev/stdin "$prefix/bin/hive-tune" <<'EOF'
#!/bin/sh
home=$(dirname "$(readlink -f "$0")")/../lib/hive-native
GIO_MODULE_DIR=$home/libraries/gio GIO_EXTRA_MODULES='' \
    exec "$home/loader" --library-path "$home/libraries" "$home/hive-tune" "$@"
EOF
