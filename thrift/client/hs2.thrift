// The messages of HiveServer2's TCLIService that this client uses. Only field ids and types travel
// on the wire, so the names are ours. No field is `required`: the client checks what it
// needs itself, so that the generated readers have no failure path of their own.
namespace c_glib Wire

struct Status {
  1: i32 code = -1  // Invalid, so that a reply without a status is not taken for success.
  3: optional string sql_state
  5: optional string message
}

struct Identifier {
  1: binary guid
  2: binary secret
}

struct SessionHandle {
  1: Identifier id
}

struct OperationHandle {
  1: Identifier id
  2: i32 kind
  3: bool has_result_set
}

struct SessionRequest {
  1: SessionHandle session
}

struct OperationRequest {
  1: OperationHandle operation
}

struct StatusReply {
  1: Status status
}

struct OpenRequest {
  1: i32 protocol
  2: optional string user
  4: map<string, string> configuration
}

struct OpenReply {
  1: Status status
  2: i32 protocol
  3: optional SessionHandle session
}

struct InfoRequest {
  1: SessionHandle session
  2: i32 kind
}

struct InfoValue {
  1: optional string text
}

struct InfoReply {
  1: Status status
  2: InfoValue value
}

struct ExecuteRequest {
  1: SessionHandle session
  2: string statement
  4: bool asynchronous
  5: i64 timeout_seconds
}

struct ExecuteReply {
  1: Status status
  2: optional OperationHandle operation
}

struct PollRequest {
  1: OperationHandle operation
  2: bool with_progress
}

struct Progress {
  1: list<string> headers
  2: list<list<string>> rows
  3: double fraction
  5: string footer
}

struct PollReply {
  1: Status status
  2: i32 state = -1
  5: optional string message
  9: optional bool has_result_set
  10: optional Progress progress
}

struct QueryIdReply {
  1: string id
}

struct PrimitiveType {
  1: i32 id = 7  // STRING: complex types arrive as text.
}

struct TypeEntry {
  1: PrimitiveType primitive
}

struct TypeDescription {
  1: list<TypeEntry> entries
}

struct ColumnDescription {
  1: string name
  2: TypeDescription description
}

struct Schema {
  1: list<ColumnDescription> columns
}

struct SchemaReply {
  1: Status status
  2: Schema schema
}

struct BoolColumn { 1: list<bool> values, 2: binary nulls }
struct ByteColumn { 1: list<i8> values, 2: binary nulls }
struct ShortColumn { 1: list<i16> values, 2: binary nulls }
struct IntColumn { 1: list<i32> values, 2: binary nulls }
struct LongColumn { 1: list<i64> values, 2: binary nulls }
struct DoubleColumn { 1: list<double> values, 2: binary nulls }
// Text too is `binary`: a Thrift `string` would end at an embedded NUL.
struct BytesColumn { 1: list<binary> values, 2: binary nulls }

struct Column {
  1: optional BoolColumn bools
  2: optional ByteColumn bytes
  3: optional ShortColumn shorts
  4: optional IntColumn ints
  5: optional LongColumn longs
  6: optional DoubleColumn doubles
  7: optional BytesColumn strings
  8: optional BytesColumn binaries
}

struct RowSet {
  3: list<Column> columns
}

struct FetchRequest {
  1: OperationHandle operation
  2: i32 orientation
  3: i64 max_rows
  4: i16 source
}

struct FetchReply {
  1: Status status
  3: RowSet rows
}

// What Thrift itself sends in place of a reply, for an unknown method say.
struct Failure {
  1: string message
}
