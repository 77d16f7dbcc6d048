/* Feeds files to a fuzz target, without libFuzzer. */
#include <glib.h>

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        g_autofree char *data = NULL;
        gsize size = 0;
        if (!g_file_get_contents(argv[i], &data, &size, NULL)) {
            g_error("cannot read %s", argv[i]);
        }
        LLVMFuzzerTestOneInput((const guint8 *)data, size);
    }
    g_print("%s: replayed %d inputs\n", argv[0], argc - 1);
    return 0;
}
