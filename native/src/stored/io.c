#include "stored/io.h"

/* The windows of all operands together stay in the processor's cache. */
#define WINDOW ((size_t)16 << 10)

void hn_input_open(hn_input *in, hn_context *context, hn_remote_bytes source, const char *name) {
    in->context = context;
    in->source = source;
    in->name = name;
    hn_input_select(in, 0, source.size);
}

void hn_input_select(hn_input *in, size_t from, size_t end) {
    in->ahead = (hn_span){(const uint8_t *)"", 0};
    in->fetched = from;
    in->end = end;
}

hn_status hn_input_fetch(hn_input *in, size_t size) {
    const size_t offset = hn_input_offset(in);
    const size_t wanted = size > WINDOW ? size : WINDOW;
    const size_t fetched = wanted < hn_input_left(in) ? wanted : hn_input_left(in);
    HN_TRY(hn_buffer_reserve(&in->window, in->context, fetched));
    HN_TRY(in->source.fetch(in->source.holder, offset, fetched, in->window.data));
    in->ahead = (hn_span){in->window.data, fetched};
    in->fetched = offset + fetched;
    return HN_OK;
}

hn_status hn_output_open(hn_output *out, hn_context *context, hn_value_sink sink) {
    out->context = context;
    out->sink = sink;
    out->sent = 0;
    out->held.size = 0;
    return hn_buffer_reserve(&out->held, context, 0);
}

static hn_status send(hn_output *out, size_t offset, hn_span part) {
    if (out->sent + part.size > out->sink.limit) {
        return hn_fail(out->context, HN_INVALID,
                       "a set would pass %zu MiB, the limit for one value. Store it as many rows: "
                       "GROUP BY native_bucket(n, key), combine the sets of each bucket, and add "
                       "up their counts",
                       out->sink.limit >> 20);
    }
    out->sent += part.size;
    return part.size == 0 ? HN_OK : out->sink.insert(out->sink.receiver, offset, part);
}

hn_status hn_output_flush(hn_output *out) {
    const hn_span part = {out->held.data, out->held.size};
    out->held.size = 0;
    return send(out, out->sent, part);
}

hn_status hn_output_insert(hn_output *out, size_t offset, hn_span bytes) {
    if (offset < out->sent) {
        return send(out, offset, bytes);
    }
    HN_TRY(hn_buffer_reserve(&out->held, out->context, bytes.size));
    uint8_t *at = out->held.data + (offset - out->sent);
    memmove(at + bytes.size, at, hn_output_size(out) - offset);
    memcpy(at, bytes.data, bytes.size);
    out->held.size += bytes.size;
    return HN_OK;
}

hn_status hn_output_end(hn_output *out) {
    HN_TRY(hn_output_flush(out));
    return out->sink.end_value(out->sink.receiver);
}
