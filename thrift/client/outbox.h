/* A write-only Thrift transport that appends to an array, since ThriftMemoryBuffer leaks. */
#pragma once

#include <thrift/c_glib/transport/thrift_transport.h>

/* Borrows `bytes`. */
ThriftTransport *hs2_outbox_new(GByteArray *bytes);
