#include "stored/header.h"

#include <xxhash.h>

#define MAGIC "HNS"
#define VERSION 1
#define CHECKSUM_SIZE 4
/* Enough for the header of nearly any set, so that one fetch will do. */
#define USUAL_SIZE 96

enum { VERSION_AT = 3, LENGTH_AT = 4, COUNT_AT = 8, BODY_SUM_AT = 16, KIND_SIZE_AT = 24 };
enum { KIND_AT = 26 };

static uint32_t checksum_of(const uint8_t *header, size_t kind_size) {
    return (uint32_t)XXH3_64bits(header, KIND_AT + kind_size);
}

static hn_status fetch_front(hn_input *in, size_t size) {
    hn_input_select(in, 0, size < in->source.size ? size : in->source.size);
    return hn_input_fetch(in, size);
}

static hn_status check_identity(const hn_input *in) {
    const hn_span front = in->ahead;
    if (front.size == 0 ||
        memcmp(front.data, MAGIC, front.size < VERSION_AT ? front.size : VERSION_AT) != 0) {
        return hn_fail(in->context, HN_INVALID,
                       "a value of %zu bytes is not a stored set: it does not start with '" MAGIC
                       "'. Make sets with native_set or native_set_from_bitmap",
                       in->source.size);
    }
    if (front.size > VERSION_AT && front.data[VERSION_AT] > VERSION) {
        return hn_fail(in->context, HN_INVALID,
                       "the stored set has format version %d, which is newer than this release "
                       "reads (%d). Upgrade hive-native",
                       front.data[VERSION_AT], VERSION);
    }
    return HN_OK;
}

static bool is_printable(hn_span text) {
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] < ' ' || text.data[i] > '~') {
            return false;
        }
    }
    return true;
}

static hn_status check_length(const hn_input *in, size_t stated) {
    if (stated == in->source.size) {
        return HN_OK;
    }
    return hn_fail(in->context, HN_INVALID, "the stored set %s: it has %zu bytes, not %zu",
                   stated > in->source.size ? "is truncated" : "has extra bytes at its end",
                   in->source.size, stated);
}

hn_status hn_header_read(hn_input *in, hn_buffer *kind_copy, hn_header *header) {
    HN_TRY(fetch_front(in, USUAL_SIZE));
    HN_TRY(check_identity(in));
    const size_t kind_size =
        in->ahead.size < KIND_AT ? 0 : hn_number_at(in->ahead.data + KIND_SIZE_AT, 2);
    const size_t size = KIND_AT + kind_size + CHECKSUM_SIZE;
    if (size > in->source.size) {
        return hn_fail(in->context, HN_INVALID,
                       "the stored set is truncated or damaged: its header needs more than its "
                       "%zu bytes",
                       in->source.size);
    }
    if (size > USUAL_SIZE) {
        HN_TRY(fetch_front(in, size));
    }
    const uint8_t *bytes = in->ahead.data;
    if (hn_number_at(bytes + KIND_AT + kind_size, CHECKSUM_SIZE) != checksum_of(bytes, kind_size)) {
        return hn_damaged(in, "its header's checksum does not match");
    }
    HN_TRY(check_length(in, hn_number_at(bytes + LENGTH_AT, 4)));
    kind_copy->size = 0;
    HN_TRY(hn_buffer_append(kind_copy, in->context, bytes + KIND_AT, kind_size));
    *header = (hn_header){.count = hn_load64(bytes + COUNT_AT),
                          .body_checksum = hn_load64(bytes + BODY_SUM_AT),
                          .kind = {kind_copy->data, kind_size}};
    const size_t body_size = in->source.size - size;
    /* No byte of a body stands for more keys than a whole chunk has. */
    if (bytes[VERSION_AT] != VERSION || in->source.size > HN_LARGEST_SET ||
        !is_printable(header->kind) || header->count > (uint64_t)body_size << 16 ||
        (header->count == 0) != (kind_size == 0) || (header->count == 0) != (body_size == 0)) {
        return hn_damaged(in, "its header contradicts itself");
    }
    hn_input_select(in, size, in->source.size);
    return HN_OK;
}

hn_status hn_header_write(hn_output *out, hn_buffer *scratch, hn_header header) {
    const size_t kind_size = header.count == 0 ? 0 : header.kind.size;
    const size_t size = KIND_AT + kind_size + CHECKSUM_SIZE;
    if (kind_size > UINT16_MAX) {
        return hn_fail(out->context, HN_INVALID, "the key's type has too many parts to be stored");
    }
    scratch->size = 0;
    HN_TRY(hn_buffer_reserve(scratch, out->context, size));
    uint8_t *bytes = scratch->data;
    for (size_t i = 0; i < VERSION_AT; i++) {
        bytes[i] = MAGIC[i];
    }
    bytes[VERSION_AT] = VERSION;
    hn_put_number(bytes + LENGTH_AT, size + hn_output_size(out), 4);
    hn_store64(bytes + COUNT_AT, header.count);
    hn_store64(bytes + BODY_SUM_AT, header.body_checksum);
    hn_put_number(bytes + KIND_SIZE_AT, kind_size, 2);
    if (kind_size > 0) {
        memcpy(bytes + KIND_AT, header.kind.data, kind_size);
    }
    hn_put_number(bytes + KIND_AT + kind_size, checksum_of(bytes, kind_size), CHECKSUM_SIZE);
    return hn_output_insert(out, 0, (hn_span){bytes, size});
}

hn_status hn_match_kinds(hn_context *context, const char *use, hn_span kind, hn_span other) {
    if (kind.size == 0 || other.size == 0 ||
        (kind.size == other.size && memcmp(kind.data, other.data, kind.size) == 0)) {
        return HN_OK;
    }
    const size_t shown = 150;
    return hn_fail(context, HN_INVALID, "cannot %s a set of (%.*s) keys with (%.*s) keys", use,
                   (int)(kind.size < shown ? kind.size : shown), kind.data,
                   (int)(other.size < shown ? other.size : shown), other.data);
}
